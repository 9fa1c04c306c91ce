import { ApiError, hashSecret, newSecret, type Scope, ssoLoginExpiry } from "../../../schema";
import { type Queryable, sql, type Store } from "../../../store";
import { recordAudit } from "../audit/record";
import { actorOfUser } from "../people/join";
import type { User } from "../people/user";
import { sharedWorkspaceLock } from "../workspaces/lock";

// The key lies beside an agent, so it must not be able to approve anything.
const SCOPES: Scope[] = ["sessions:read", "sessions:write"];

export interface CollectedKey {
  secret: string;
  expiresAt: Date | null;
  user: User;
}

const isOver = (): ApiError =>
  new ApiError("UNAUTHORIZED", "This login was refused, has expired or was used. Start it again.");

/** Null while nobody has approved it. */
async function approversWorkspace(db: Queryable, codeHash: Buffer): Promise<string | null> {
  const found = await db.first<{ workspaceId: string | null }>(sql`
    SELECT workspace_id FROM device_logins LEFT JOIN logins ON logins.id = approved_by_login_id
    WHERE device_code_hash = ${codeHash} AND device_logins.expires_at > now()`);
  if (!found) throw isOver();
  return found.workspaceId;
}

/** The key is made only now, so that its secret is never stored. Null while nobody has approved. */
export async function collectKey(store: Store, deviceCode: string): Promise<CollectedKey | null> {
  const codeHash = hashSecret(deviceCode);
  const workspaceId = await approversWorkspace(store, codeHash);
  if (!workspaceId) return null;
  const { secret, hash } = newSecret("key");
  return store.transaction(async (tx) => {
    tx.enqueue(sharedWorkspaceLock(workspaceId));
    const key = await tx.first<{ id: string; name: string; createdBy: string; expiresAt: Date | null }>(sql`
      WITH used AS (DELETE FROM device_logins WHERE device_code_hash = ${codeHash} RETURNING name, approved_by_login_id)
      INSERT INTO api_keys (workspace_id, kind, name, created_by, secret_hash, scopes, expires_at)
      SELECT workspace_id, 'personal', used.name, user_id, ${hash}, ${SCOPES},
        CASE WHEN issuer IS NOT NULL THEN ${ssoLoginExpiry} END
      FROM used JOIN logins ON logins.id = approved_by_login_id
      RETURNING id, name, created_by, expires_at`);
    if (!key) throw isOver();
    const { id: keyId, name, expiresAt } = key;
    const user = await tx.one<User>(sql`SELECT * FROM users WHERE id = ${key.createdBy}`);
    const detail = {
      keyId,
      kind: "personal",
      scopes: SCOPES,
      name,
      expiresAt: expiresAt?.toISOString() ?? null,
    };
    recordAudit(tx, { workspaceId, action: "create_api_key", actor: actorOfUser(user), detail });
    return { secret, expiresAt, user };
  });
}
