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

interface Reading {
  only?: Sql;
  /** Effects that take more than this as stored are not read: such a call comes with no parts. */
  maxEffectsBytes?: number;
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
  { only = sql`true`, maxEffectsBytes = 2 ** 30 }: Reading = {},
): AsyncGenerator<RecordedCall[]> {
  const { store, caller } = ctx;
  if (profileId) await assertProfileExists(ctx, profileId);
  const isRead = sql`pg_column_size(effects) <= ${maxEffectsBytes}`;
  const bytes = sql`CASE WHEN ${isRead} THEN pg_column_size(effects) ELSE 0 END`;
  for (let before = empty; ;) {
    const next = sql`
      SELECT calls.id, calls.session_id, calls.kind, tool, summary, rules, verdict, rule, cause, redaction, calls.created_at::text,
        CASE WHEN ${isRead} THEN effects ELSE json_build_object('version', 1, 'tool', tool, 'parts', '[]'::json) END AS effects,
        sum(${bytes}) OVER newest - ${bytes} AS bytes_before,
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
