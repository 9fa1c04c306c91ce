import type { VapidKeys } from "web-push";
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
