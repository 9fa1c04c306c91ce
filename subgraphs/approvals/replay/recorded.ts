import { notFound, type RequestContext, seesSession } from "../../../schema";
import { empty, sql, type Sql } from "../../../store";
import { findAllProfiles } from "../../agents";
import type { Call } from "../calls/call";

// Small enough that parsing one batch holds up no gate request for long.
export const BATCH = 250;
/** A batch ends early once its effects take this much as stored, where they may be compressed to a hundredth. */
export const BATCH_BYTES = 128 * 1024;

export interface RecordedCall extends Pick<
  Call,
  | "id"
  | "sessionId"
  | "kind"
  | "tool"
  | "summary"
  | "effects"
  | "rules"
  | "verdict"
  | "rule"
  | "cause"
  | "redaction"
> {
  profileId: string;
  releaseId: string | null;
  /** Whether the caller sees its session. If not, it may only be counted. */
  seen: boolean;
  /** Whether people gave it all the approvals that it needed. */
  approved: boolean;
}

export interface Selection {
  agentId?: string | null;
  profileId?: string | null;
  since?: Date | null;
}

/** A mistyped id would otherwise read as a profile that never asks. */
async function assertProfileExists({ store, caller }: RequestContext, profileId: string): Promise<void> {
  const profiles = await findAllProfiles(store, caller.workspaceId);
  if (!profiles.some(({ id }) => id === profileId)) throw notFound("profile");
}

/** The workspace's calls, newest first, a batch at a time so that memory stays flat. */
export async function* recordedCalls(
  ctx: RequestContext,
  { agentId, profileId, since }: Selection,
  only: Sql = sql`true`,
): AsyncGenerator<RecordedCall[]> {
  const { store, caller } = ctx;
  if (profileId) await assertProfileExists(ctx, profileId);
  for (let before = empty; ;) {
    const next = sql`
      SELECT calls.id, calls.session_id, calls.kind, tool, summary, effects, rules, verdict, rule, cause, redaction, calls.created_at::text,
        sum(pg_column_size(effects)) OVER newest - pg_column_size(effects) AS bytes_before,
        sessions.profile_id, sessions.release_id, ${seesSession(caller)} AS seen,
        verdict = 'ask' AND cardinality(answer_receipt_ids) >= approvals_needed AS approved
      FROM calls JOIN sessions ON sessions.id = calls.session_id
      WHERE calls.workspace_id = ${caller.workspaceId} AND ${only} ${before}
        ${agentId ? sql`AND sessions.agent_id = ${agentId}` : empty}
        ${profileId ? sql`AND sessions.profile_id = ${profileId}` : empty}
        ${since ? sql`AND calls.created_at >= ${since}` : empty}
      WINDOW newest AS (ORDER BY calls.created_at DESC, calls.id DESC ROWS UNBOUNDED PRECEDING)
      ORDER BY calls.created_at DESC, calls.id DESC LIMIT ${BATCH}`;
    const batch = await store.rows<RecordedCall & { createdAt: string }>(
      sql`SELECT * FROM (${next}) next WHERE bytes_before < ${BATCH_BYTES} ORDER BY bytes_before`,
    );
    const last = batch.at(-1);
    if (!last) return;
    yield batch;
    before = sql`AND (calls.created_at, calls.id) < (${last.createdAt}::timestamptz, ${last.id}::uuid)`;
  }
}
