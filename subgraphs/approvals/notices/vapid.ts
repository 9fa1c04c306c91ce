import type { VapidKeys } from "web-push";
import type { Settings } from "../../../schema";
import { sql, type Store } from "../../../store";

/** The key pair by which push services know a workspace. Subscriptions are tied to it, so it never changes. */
export async function vapidKeysOf(store: Store, workspaceId: string): Promise<VapidKeys> {
  const select = sql`SELECT public_key, private_key FROM vapid_keys WHERE workspace_id = ${workspaceId}`;
  const stored = await store.first<VapidKeys>(select);
  if (stored) return stored;
  const { publicKey, privateKey } = (await import("web-push")).generateVAPIDKeys();
  await store.run(sql`
    INSERT INTO vapid_keys (workspace_id, public_key, private_key)
    VALUES (${workspaceId}, ${publicKey}, ${privateKey}) ON CONFLICT DO NOTHING`);
  return store.one(select);
}

/** A name with no dot, an IP address, or a domain that is reserved or private. Apple refuses such a subject. */
const NOT_PUBLIC =
  /^[^.]*$|\.\d+$|(^|\.)(localhost|local|localdomain|internal|lan|home|corp|arpa|test|invalid|example|example\.(com|net|org))$/;

/** Push services want someone to turn to about a sender. */
export async function vapidSubjectOf(store: Store, settings: Settings, workspaceId: string): Promise<string> {
  if (settings.WEB_PUSH_SUBJECT) return settings.WEB_PUSH_SUBJECT;
  const { protocol, hostname } = new URL(settings.baseUrl);
  if (protocol === "https:" && !NOT_PUBLIC.test(hostname)) return settings.baseUrl;
  const owners = await store.rows<{ email: string }>(sql`
    SELECT email FROM users WHERE workspace_id = ${workspaceId} AND role = 'owner' AND disabled_at IS NULL ORDER BY created_at`);
  const owner = owners.find(({ email }) => !NOT_PUBLIC.test(email.replace(/.*@/, ""))) ?? owners[0];
  return `mailto:${owner?.email}`;
}
