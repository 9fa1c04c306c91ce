import { Credential } from "../credential";
import { GIT_IDENTITY } from "../sandbox/environment";
import { outputOf, runProcess } from "../sandbox/process";

const TIMEOUT_MS = 10 * 60 * 1000;
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;
const NETWORK_SETTINGS = /^((https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|GIT_SSL_CA(INFO|PATH))$/i;

export interface Remote {
  url: string;
  credential: Credential;
}

/**
 * Runs git outside the sandbox, with none of the host's git settings or stored logins.
 * Never point it at a repository that an agent has had: the hooks and config there are the agent's.
 */
export async function hostGit(
  args: string[],
  { cwd, remote, signal }: { cwd: string; remote?: Remote; signal?: AbortSignal },
): Promise<string> {
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => NETWORK_SETTINGS.test(name))),
    ...GIT_IDENTITY,
    ...(remote && authorization(remote)),
    PATH: process.env.PATH,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_TERMINAL_PROMPT: "0",
    GIT_ALLOW_PROTOCOL: "file:http:https",
  };
  return (remote?.credential ?? new Credential()).guard(async () => {
    const finished = await runProcess(["git", ...args], {
      cwd,
      env,
      signal,
      timeoutMs: TIMEOUT_MS,
      maxBytes: MAX_OUTPUT_BYTES,
    });
    const output = outputOf(finished);
    if (output.isCut) throw new Error(`git ${args[0]} printed more than ${MAX_OUTPUT_BYTES} bytes.`);
    return output.text().replace(/\n$/, "");
  });
}

/** The credential travels in the environment, so it is in no command line and no repository's config. */
function authorization({ url, credential: { value } }: Remote): Record<string, string> {
  if (!value) return {};
  // GitHub's git service takes a token only as a password.
  const header = url.startsWith("https://github.com/")
    ? `Basic ${btoa(`x-access-token:${value}`)}`
    : `Bearer ${value}`;
  return {
    GIT_CONFIG_COUNT: "2",
    GIT_CONFIG_KEY_0: "http.extraHeader",
    GIT_CONFIG_VALUE_0: `Authorization: ${header}`,
    // After a redirect, git would send the header to the new host.
    GIT_CONFIG_KEY_1: "http.followRedirects",
    GIT_CONFIG_VALUE_1: "false",
  };
}
