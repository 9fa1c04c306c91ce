import {
  Actor,
  DateTime,
  enumType,
  Field,
  ID,
  Int,
  listLoader,
  ObjectType,
  OPTIONAL,
  rowLoader,
  type ValueOf,
} from "../../../schema";
import { sql, type Sql } from "../../../store";
import type { CallState, DenialCause, LockedSession } from "../../sessions";
import type { Call } from "../calls/call";
import type { CallResult } from "../calls/result";
import { PushedCommit, PushedFile } from "./checkpoint";

export const PushState = enumType("PushState", "How far a push has got.", {
  requested: "It waits for an answer.",
  rejected: "It was denied, expired or was cancelled.",
  approved: "It waits for a worker, or for its session to be resumed.",
  pushing: "A worker has started it.",
  pushed: "The remote has the commit.",
  failed: "The remote refused it or could not be reached, or its outcome is unknown.",
});
export type PushState = ValueOf<typeof PushState>;

/** What a push has beyond its call, which has the same id and holds its state. */
@ObjectType("A request to push one commit of a hosted session to that session's own branch.")
export class Push {
  @Field(() => ID, "Its id, which is also its request's.")
  id!: string;

  @Field(() => ID, "Its session's id.")
  sessionId!: string;

  @Field(() => ID, "The repository's id.")
  repositoryId!: string;

  @Field(() => String, "The repository's name, such as `acme/shop`.")
  repositoryName!: string;

  @Field(() => Int, "The session's checkpoint that it pushes.")
  checkpointRevision!: number;

  @Field(() => Actor, "Who asked for it: a person, a key, or the agent's runner.")
  requestedBy!: Actor;

  @Field(() => ID, "The receipt of the request. Null when the agent asked.", OPTIONAL)
  requestReceiptId!: string | null;

  @Field(() => ID, "The receipt of the push itself, once it has an outcome.", OPTIONAL)
  pushReceiptId!: string | null;

  workspaceId!: string;

  // From its checkpoint, call and session.
  @Field(() => String, "The commit. An approval covers this one, and no later one.") gitCommit!: string;
  @Field(() => [PushedCommit], "The commits since the session's start, newest first: 100 at most.")
  commits!: PushedCommit[];
  @Field(() => Int, "How many commits there are in all.") commitCount!: number;
  @Field(() => [PushedFile], "The files that those commits change: 500 at most.") files!: PushedFile[];
  @Field(() => Int, "How many files they change in all.") fileCount!: number;
  @Field(
    () => Boolean,
    "Whether the session has a newer checkpoint. It can then be denied, but not approved.",
  )
  superseded!: boolean;
  @Field(() => DateTime, "When it was asked for.") requestedAt!: Date;
  @Field(() => DateTime, "When it was approved or rejected.", OPTIONAL) resolvedAt!: Date | null;
  @Field(() => DateTime, "When the push itself ended.", OPTIONAL) finishedAt!: Date | null;
  callState!: CallState;
  cause!: DenialCause | null;
  verdict!: Call["verdict"];
  result!: CallResult | null;
  releaseId!: string | null;
}

function selectPushes(condition: Sql): Sql {
  return sql`
    SELECT pushes.*, git_commit, commits, commit_count, files, file_count, sessions.release_id,
      sessions.checkpoint_revision > pushes.checkpoint_revision AS superseded,
      calls.state AS call_state, cause, verdict, result, calls.created_at AS requested_at, decided_at AS resolved_at,
      CASE WHEN started_at IS NOT NULL THEN finished_at END AS finished_at
    FROM pushes JOIN calls ON calls.id = pushes.id JOIN sessions ON sessions.id = pushes.session_id
      JOIN checkpoints ON checkpoints.session_id = pushes.session_id AND checkpoints.revision = pushes.checkpoint_revision
    WHERE ${condition} ORDER BY calls.created_at DESC`;
}

/** It checks no access. */
export const loadPush = rowLoader<Push>("id", (ids) => selectPushes(sql`pushes.id = ANY(${ids})`));

export const loadSessionsPushes = listLoader<Push>("sessionId", (ids) =>
  selectPushes(sql`pushes.session_id = ANY(${ids})`),
);

export function pushOf({ tx }: LockedSession, call: Call): Promise<Push> {
  return tx.one(selectPushes(sql`pushes.id = ${call.id}`));
}
