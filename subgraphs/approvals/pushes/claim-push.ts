import { randomUUID } from "node:crypto";
import { Field, ID, ObjectType, OPTIONAL, type Services } from "../../../schema";
import { sql } from "../../../store";
import { findRepositories } from "../../agents";
import { changeSession, type LockedSession, type SessionKey } from "../../sessions";
import { withdrawAbandoned } from "../calls/abandoned";
import { byPolicy } from "../calls/actors";
import { loadFacts } from "../calls/facts";
import { findCalls } from "../calls/find-calls";
import { moveCall } from "../calls/move-call";
import { canMove } from "../calls/moves";
import { errorResult } from "../calls/result";
import { startApproved } from "../calls/start-call";
import { applyDeadlines } from "../deadlines/apply-deadlines";
import { pushOf } from "./push";

const CANDIDATES = 8;
/** A little longer than a worker lets git run. */
const RUN_SECONDS = 11 * 60;

/** An agent's own push is its turn's to run. */
const awaitsWorker = sql`calls.kind = 'push' AND calls.state = 'approved' AND calls.turn_id IS NULL`;

@ObjectType("Internal: a push that has been started for a worker.")
export class PushClaim {
  @Field(() => ID, "The push.") id!: string;
  @Field(() => ID, "Its session.") sessionId!: string;
  @Field(() => String, "Opens the reporting of its result.") attempt!: string;
  @Field(() => String, "The commit.") gitCommit!: string;
  @Field(() => ID, "The repository.") repositoryId!: string;
  @Field(() => String, "Its address. Null for `sample-app`.", OPTIONAL) url!: string | null;
  @Field(() => String, "The name of its credential.", OPTIONAL) credentialRef!: string | null;
}

async function startPush(session: LockedSession): Promise<PushClaim | null> {
  await withdrawAbandoned(session);
  const [stored] = await findCalls(session, awaitsWorker);
  const call = stored && (await applyDeadlines(session, stored));
  if (!call || !canMove(call, "start")) return null;

  const { id, sessionId, gitCommit, repositoryId } = await pushOf(session, call);
  const [repository] = await findRepositories(session.tx, call.workspaceId, [repositoryId]);
  if (!repository) {
    const result = errorResult(`Denied: the repository ${repositoryId} is no longer registered.`);
    moveCall(session, call, "refuse", byPolicy(session), { result });
    return null;
  }
  const start = { attempt: randomUUID(), runSeconds: RUN_SECONDS };
  const { state } = startApproved(session, call, await loadFacts(session.tx, session.row.id, call), start);
  const { url, credentialRef } = repository;
  return state === "started"
    ? { id, sessionId, attempt: start.attempt, gitCommit, repositoryId, url, credentialRef }
    : null;
}

/** Candidates are read with no lock, since locks go from the workspace down. */
export async function claimPush({ store }: Services): Promise<PushClaim | null> {
  const candidates = await store.rows<SessionKey>(sql`
    SELECT calls.workspace_id, session_id FROM calls JOIN sessions ON sessions.id = session_id
    WHERE ${awaitsWorker} AND admission_state = 'active' ORDER BY calls.created_at LIMIT ${CANDIDATES}`);
  for (const key of candidates) {
    const claim = await store.transaction((tx) => changeSession(tx, key, startPush));
    if (claim) return claim;
  }
  return null;
}
