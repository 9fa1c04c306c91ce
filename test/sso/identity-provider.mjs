// An OpenID provider on loopback, with a login page that takes any account's id and no password.
// Usage: node identity-provider.mjs FILE, where the file has { redirect_uri, accounts: { ID: claims } }.
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const read = () => JSON.parse(readFileSync(process.argv[2], "utf8"));
const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;

const provider = new Provider(issuer, {
  clients: [
    { client_id: "countersign", client_secret: "the client's secret", redirect_uris: [read().redirect_uri] },
  ],
  jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
  claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
  features: { devInteractions: { enabled: false } },
  pkce: { required: () => true },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...read().accounts[sub] }) }),
});

async function interact(request, response) {
  const accountId = new URL(request.url, issuer).searchParams.get("account");
  if (accountId === null) {
    response.setHeader("content-type", "text/html");
    return response.end(
      '<link rel="icon" href="data:,"><form><label>Account <input name="account"></label></form>',
    );
  }
  if (!read().accounts[accountId])
    return provider.interactionFinished(request, response, { error: "access_denied" });
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  await provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  });
}

const serve = provider.callback();
server.on("request", (request, response) =>
  (request.url.startsWith("/interaction/") ? interact : serve)(request, response),
);
process.send(issuer);
process.on("disconnect", () => process.exit());
