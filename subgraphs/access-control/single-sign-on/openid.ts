// All that is said to an identity provider.
import { createHmac } from "node:crypto";
import type { Configuration } from "openid-client";
import type { Settings } from "../../../schema";
import type { IdentityProvider } from "./provider";

type Client = Pick<IdentityProvider, "workspaceId" | "issuer" | "clientId" | "clientSecret">;

export type Claims = Record<string, unknown> & { sub: string };

const TIMEOUT_SECONDS = 8;

function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

/** Plain http is for a trial on one machine. Elsewhere, TLS also keeps an issuer from naming an inner service. */
export function isAllowedIssuer(issuer: string, serverUrl: string): boolean {
  return new URL(issuer).protocol === "https:" || (isLoopback(issuer) && isLoopback(serverUrl));
}

export async function discover(client: Client, { baseUrl }: Settings): Promise<Configuration> {
  const openid = await import("openid-client");
  const issuer = new URL(client.issuer);
  const isTrial = issuer.protocol === "http:" && isAllowedIssuer(client.issuer, baseUrl);
  // Basic is what the standard has a provider assume of a client, unless the provider offers only the other.
  const authenticate: ReturnType<typeof openid.ClientSecretBasic> = (server, ...request) => {
    const takesBasic = server.token_endpoint_auth_methods_supported?.includes("client_secret_basic") ?? true;
    return (takesBasic ? openid.ClientSecretBasic : openid.ClientSecretPost)(client.clientSecret)(
      server,
      ...request,
    );
  };
  return openid.discovery(issuer, client.clientId, undefined, authenticate, {
    timeout: TIMEOUT_SECONDS,
    execute: [openid.enableNonRepudiationChecks, ...(isTrial ? [openid.allowInsecureRequests] : [])],
  });
}

/** They follow from a secret that only the browser keeps, so the server stores nothing for a stranger. */
function checksOf({ workspaceId }: Client, attempt: string): Record<"state" | "nonce" | "verifier", string> {
  const derive = (purpose: string): string =>
    createHmac("sha256", attempt).update(`${purpose} ${workspaceId}`).digest("base64url");
  return { state: derive("state"), nonce: derive("nonce"), verifier: derive("verifier") };
}

export async function authorizationUrl(
  client: Client,
  settings: Settings,
  redirectUri: string,
  attempt: string,
): Promise<string> {
  const openid = await import("openid-client");
  const config = await discover(client, settings);
  const { state, nonce, verifier } = checksOf(client, attempt);
  // Some providers refuse a scope that they do not know.
  const hasGroupsScope = config.serverMetadata().scopes_supported?.includes("groups");
  return openid.buildAuthorizationUrl(config, {
    redirect_uri: redirectUri,
    scope: `openid email profile${hasGroupsScope ? " groups" : ""}`,
    state,
    nonce,
    code_challenge: await openid.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
  }).href;
}

/** Redeems the code with which the browser came back to `callback`. */
export async function fetchClaims(
  client: Client,
  settings: Settings,
  callback: URL,
  attempt: string,
): Promise<Claims> {
  const openid = await import("openid-client");
  const config = await discover(client, settings);
  const { state, nonce, verifier } = checksOf(client, attempt);
  const tokens = await openid.authorizationCodeGrant(config, callback, {
    expectedState: state,
    expectedNonce: nonce,
    pkceCodeVerifier: verifier,
  });
  // With a nonce expected, the library has made sure that there is an ID token.
  const signed = tokens.claims()!;
  if (!config.serverMetadata().userinfo_endpoint) return signed;
  return mergeClaims(signed, await openid.fetchUserInfo(config, tokens.access_token, signed.sub));
}

/** Providers differ in which of the two has the address and the groups. Each vouches only for the address that it gives. */
export function mergeClaims(signed: Claims, userInfo: Claims): Claims {
  const merged = { ...userInfo, ...signed };
  if (signed.email === userInfo.email) return merged;
  const { email, email_verified, xms_edov } = signed.email === undefined ? userInfo : signed;
  return { ...merged, email, email_verified, xms_edov };
}

/** Why a provider's part failed, without the error's `cause`, which may hold a token. */
export function describeFailure(failure: unknown): string {
  const { message, error, cause } = failure as { message: string; error?: string; cause?: unknown };
  const detail = error ?? (cause instanceof Error ? cause.message : undefined);
  return detail ? `${message} (${detail})` : message;
}
