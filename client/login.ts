import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { badAnswer, isObject, requestJson } from "./http";

// The key lies beside the agent, so it must not be able to approve anything.
export const SCOPES = ["sessions:read", "sessions:write"];
const POLL_MS = 1000;
const SERVER_AWAY_MS = 30_000;

export interface NewKey {
  secret: string;
  /** Whom it acts for. */
  email: string;
  expiresAt: string | null;
  /** Whether the workspace's owners and admins see every new session. */
  oversight: boolean;
}

const keyName = (): string => `countersign login on ${hostname()}`.slice(0, 100);

/** Logs in just long enough to make a personal key. */
export async function loginByPassword(url: string, email: string, password: string): Promise<NewKey> {
  const post = (path: string, body: object, cookie?: string) =>
    requestJson({ url }, path, body, {
      retryMs: 0,
      headers: { "x-requested-with": "countersign-cli", ...(cookie && { cookie }) },
    });

  const login = await post("/v1/auth/login", { email, password });
  const cookie = login.cookies.join("; ");
  if (!cookie) throw badAnswer({ url }, "logging in set no cookie");
  try {
    const { body } = await post(
      "/v1/api-keys",
      { kind: "personal", scopes: SCOPES, name: keyName() },
      cookie,
    );
    if (typeof body.secret !== "string") throw badAnswer({ url }, "the new key has no secret");
    return { secret: body.secret, email, expiresAt: null, oversight: login.body.oversight === true };
  } finally {
    // The cookie is never stored, so failing to log out must not cost the key.
    await post("/v1/auth/logout", {}, cookie).catch(() => {});
  }
}

/** False also for a server that is too old to say, or cannot be reached: logging in then says why. */
export function offersSingleSignOn(url: string): Promise<boolean> {
  return requestJson({ url }, "/v1/auth/sso", undefined, { method: "GET", retryMs: 0 }).then(
    ({ body }) => body.available === true,
    () => false,
  );
}

/** Waits until a person has confirmed the code, in a browser on any machine. */
export async function loginByBrowser(
  url: string,
  show: (link: string, code: string) => void,
): Promise<NewKey> {
  const { body: begun } = await requestJson({ url }, "/v1/auth/device/begin", { name: keyName() });
  const { link, user_code, device_code } = begun;
  if (typeof link !== "string" || !/^https?:\/\/[!-~]+$/.test(link))
    throw badAnswer({ url }, "it gave no link to open");
  show(link, String(user_code));
  for (;;) {
    await sleep(POLL_MS);
    const { key } = (
      await requestJson({ url }, "/v1/auth/device/finish", { device_code }, { retryMs: SERVER_AWAY_MS })
    ).body;
    if (key === null) continue;
    if (!isObject(key) || typeof key.secret !== "string")
      throw badAnswer({ url }, "the new key has no secret");
    const expiresAt = typeof key.expires_at === "string" ? key.expires_at : null;
    return { secret: key.secret, email: String(key.email), expiresAt, oversight: key.oversight === true };
  }
}
