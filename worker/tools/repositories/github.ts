import { webAddress } from "../../workspace/remote";

export interface GitHubAddress {
  baseUrl: string;
  owner: string;
  repo: string;
}

/**
 * Where a repository's API is. It follows from the repository's address alone, so that a credential goes to no
 * host but its own. Any other host is taken for a GitHub Enterprise Server.
 */
export function gitHubAddress(url: string): GitHubAddress {
  const web = URL.parse(webAddress(url) ?? "");
  const [, owner, repo] = /^\/([^/]+)\/([^/]+)$/.exec(web?.pathname ?? "") ?? [];
  if (!web || !owner || !repo)
    throw new Error(
      "Pull requests need a repository on GitHub, with an address like https://HOST/OWNER/NAME.",
    );
  const isCloud = web.host === "github.com" || web.host.endsWith(".ghe.com");
  return { baseUrl: isCloud ? `https://api.${web.host}` : `${web.origin}/api/v3`, owner, repo };
}
