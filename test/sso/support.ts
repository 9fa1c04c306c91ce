import { fork } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../server/support";
import { Api, atEnd } from "../support";

export const CLIENT = { client_id: "countersign", client_secret: "the client's secret" };

/** Starts a provider that knows this workspace's redirect address. */
export async function startProvider(ws) {
  const { redirect_uri } = await ws.owner.get(`/v1/workspaces/${ws.id}/sso`);
  const file = join(temporaryFolder(), "provider.json");
  const accounts = {};
  const save = () => writeFileSync(file, JSON.stringify({ redirect_uri, accounts }));
  save();
  const child = fork(join(__dirname, "identity-provider.mjs"), [file], { env: {}, stdio: "ignore" });
  atEnd(() => child.kill());
  const [issuer] = await once(child, "message");
  const domain = `${ws.slug}.example`;

  /** Goes through the provider as a browser would, and gives what finishing the login takes. */
  async function authorize(account) {
    const { authorization_url, attempt } = await new Api(ws.server.url).post("/v1/auth/sso/begin", {
      workspace: ws.slug,
    });
    const cookies = new Map();
    let url = new URL(authorization_url);
    while (url.origin === issuer) {
      if (url.pathname.startsWith("/interaction/")) url.searchParams.set("account", account);
      const { headers } = await fetch(url, {
        redirect: "manual",
        headers: { cookie: [...cookies.values()].join("; ") },
      });
      for (const line of headers.getSetCookie()) cookies.set(line.split("=")[0], line.split(";")[0]);
      url = new URL(headers.get("location"), url);
    }
    return { workspace: ws.slug, query: url.search, attempt };
  }

  return {
    issuer,
    domain,
    authorize,
    /** Makes or replaces an account, whose address is by default ID@ the workspace's domain. */
    setAccount(id, claims = {}) {
      accounts[id] = { email: `${id}@${domain}`, email_verified: true, ...claims };
      save();
    },
    /** The person logged in, or the reason for the refusal. */
    async login(account, browser = new Api(ws.server.url)) {
      const { status, body, headers } = await browser.send(
        "POST",
        "/v1/auth/sso/finish",
        await authorize(account),
      );
      if (status !== 200) return body.error.details?.reason_code ?? body.error.code;
      const cookie = headers.getSetCookie()[0].split(";")[0];
      return Object.assign(new Api(ws.server.url, { cookie }), { userId: body.user_id, login: body });
    },
  };
}

export async function setUpSso(ws, more = {}) {
  const provider = await startProvider(ws);
  const settings = { issuer: provider.issuer, ...CLIENT, allowed_domains: [provider.domain], ...more };
  await ws.owner.patch(`/v1/workspaces/${ws.id}/sso`, settings);
  return provider;
}
