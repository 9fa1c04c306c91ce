import { hostname } from "node:os";
import { badAnswer, requestJson } from "./http";

// The key lies beside the agent, so it must not be able to approve anything.
const SCOPES = ["sessions:read", "sessions:write"];

/** Logs in just long enough to make a personal key, and returns the key's secret. */
export async function createPersonalKey(url: string, email: string, password: string): Promise<string> {
  const post = (path: string, body: object, cookie?: string) =>
    requestJson({ url }, path, body, {
      retryMs: 0,
      headers: { "x-requested-with": "countersign-cli", ...(cookie && { cookie }) },
    });

  const { cookies } = await post("/v1/auth/login", { email, password });
  const cookie = cookies.join("; ");
  if (!cookie) throw badAnswer({ url }, "logging in set no cookie");
  try {
    const key = { kind: "personal", scopes: SCOPES, name: `countersign login on ${hostname()}` };
    const { body } = await post("/v1/api-keys", key, cookie);
    if (typeof body.secret !== "string") throw badAnswer({ url }, "the new key has no secret");
    return body.secret;
  } finally {
    // The cookie is never stored, so failing to log out must not cost the key.
    await post("/v1/auth/logout", {}, cookie).catch(() => {});
  }
}
