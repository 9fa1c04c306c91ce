import { notFound, type RequestContext } from "../../../schema";
import { empty, sql, type Sql } from "../../../store";
import { findAllProfiles } from "../../agents";
import type { Call } from "../calls/call";
import { noEffects, wasApproved } from "../calls/expressions";
import { callsInBatches } from "./batches";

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

/** The workspace's calls, newest first, a batch at a time. */
export async function* recordedCalls(
  ctx: RequestContext,
  { agentId, profileId, since }: Selection,
  { only = sql`true`, maxEffectsBytes = 2 ** 30 }: Reading = {},
): AsyncGenerator<RecordedCall[]> {
  if (profileId) await assertProfileExists(ctx, profileId);
  const isRead = sql`pg_column_size(effects) <= ${maxEffectsBytes}`;
  yield* callsInBatches<RecordedCall>(ctx, {
    columns: sql`calls.session_id, calls.kind, tool, summary, rules, verdict, rule, cause, redaction,
      CASE WHEN ${isRead} THEN effects ELSE ${noEffects} END AS effects,
      sessions.profile_id, sessions.release_id, ${wasApproved} AS approved`,
    where: sql`${only} ${agentId ? sql`AND sessions.agent_id = ${agentId}` : empty}
      ${profileId ? sql`AND sessions.profile_id = ${profileId}` : empty}
      ${since ? sql`AND calls.created_at >= ${since}` : empty}`,
    bytes: sql`CASE WHEN ${isRead} THEN pg_column_size(effects) ELSE 0 END`,
  });
}
