import { type Caller, ApiError } from "../../../schema";
import { type Queryable, sql, type Transaction } from "../../../store";
import { assertRunnable, ATTACHED_PROFILE_ID, type SessionConfigRequest, namedAgent } from "../../agents";
import type { Session } from "../sessions/session";

export function findOpenSession(
  db: Queryable,
  caller: Caller,
  externalId: string,
): Promise<Session | undefined> {
  return db.first(sql`
    SELECT * FROM sessions WHERE coalesce(created_by_user_id, created_by_key_id) = ${caller.userId ?? caller.principalId}
      AND external_id = ${externalId} AND kind = 'attached' AND admission_state IN ('active', 'paused')`);
}

/**
 * The caller's open session of this name. It need not be one that could be started now: a retired profile
 * or a removed binding holds back new sessions only.
 */
export async function findOpen(
  tx: Transaction,
  caller: Caller,
  externalId: string,
  request: SessionConfigRequest,
): Promise<string | undefined> {
  const creatorId = caller.userId ?? caller.principalId;
  // An agent's first calls often come together, each from a process of its own.
  tx.enqueue(sql`SELECT pg_advisory_xact_lock(hashtextextended(${`${creatorId} ${externalId}`}, 0))`);
  const open = await findOpenSession(tx, caller, externalId);
  if (!open) return undefined;

  const agentId = (await namedAgent(tx, caller, request))?.id ?? null;
  // An agent's session outlives its release, and so that release's profile.
  const profileId = request.profileId ?? (agentId ? open.profileId : ATTACHED_PROFILE_ID);
  if (open.agentId !== agentId || open.profileId !== profileId) {
    throw new ApiError(
      "ALREADY_EXISTS",
      "An open session has this external id, with another agent or profile.",
    );
  }
  await assertRunnable(tx, open);
  return open.id;
}
