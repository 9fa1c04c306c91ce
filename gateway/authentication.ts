import type { IncomingHttpHeaders } from "node:http";
import { fastifyCookie } from "@fastify/cookie";
import type { FastifyReply } from "fastify";
import { isCaller } from "../schema/access";
import { type Credential, LOGIN_DAYS } from "../schema/authentication";
import type { RequestContext } from "../schema/context";
import type { Settings } from "../settings";

function isSecure(settings: Settings): boolean {
  return settings.PUBLIC_URL?.startsWith("https:") ?? false;
}

export function loginCookieName(settings: Settings): string {
  return isSecure(settings) ? "__Host-countersign_login" : "countersign_login";
}

export function bearerCredential(header: string): Credential | null {
  const secret = /^\s*bearer\s+([\x21-\x7e]+)\s*$/i.exec(header)?.[1];
  return secret ? { source: "header", secret } : null;
}

export function cookieCredential(
  { cookie = "" }: IncomingHttpHeaders,
  settings: Settings,
): Credential | null {
  const secret = fastifyCookie.parse(cookie)[loginCookieName(settings)];
  return secret && /^[\w-]+$/.test(secret) ? { source: "cookie", secret } : null;
}

/** Browsers say where a request comes from. One that says nothing is from no web page. */
export function isCrossSite(headers: IncomingHttpHeaders, settings: Settings): boolean {
  const site = headers["sec-fetch-site"];
  if (site === "cross-site" || site === "same-site") return true;
  const { origin, host } = headers;
  return (
    origin !== undefined && origin !== settings.PUBLIC_URL && origin.replace(/^https?:\/\//, "") !== host
  );
}

/** Sets, renews or clears the login cookie, as the request's work calls for. */
export function sendCookie(ctx: RequestContext, reply: FastifyReply): void {
  const renewed = isCaller(ctx.viewer) && ctx.viewer.renewed ? ctx.request.credential?.secret : undefined;
  const { secret = renewed } = ctx.cookie;
  if (secret === undefined) return;
  const cookie = fastifyCookie.serialize(loginCookieName(ctx.settings), secret ?? "", {
    httpOnly: true,
    sameSite: "lax",
    path: "/",
    secure: isSecure(ctx.settings),
    maxAge: secret === null ? 0 : LOGIN_DAYS * 24 * 60 * 60,
  });
  reply.header("set-cookie", cookie);
}
