import { type Actor, ApiError, invalid } from "../../../schema";
import { json, sql } from "../../../store";
import { findRepositories } from "../../agents";
import type { LockedSession } from "../../sessions";
import type { Call } from "../calls/call";
import { findCalls } from "../calls/find-calls";
import { UNSTARTED } from "../calls/moves";
import { applyDeadlines } from "../deadlines/apply-deadlines";
import { targetBranch } from "../team-rules/rule-facts";
import { latestCheckpoint } from "./checkpoint";
import { type Push } from "./push";

export type PushPlan = Pick<Push, "repositoryId" | "repositoryName" | "checkpointRevision"> & {
  summary: string;
};

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

async function hasOpenPush(session: LockedSession): Promise<boolean> {
  const isOpen = sql`kind = 'push' AND state IN ('pending', 'approved', 'started')`;
  const [open] = await findCalls(session, isOpen);
  return (
    open !== undefined && [...UNSTARTED, "started"].includes((await applyDeadlines(session, open)).state)
  );
}

/** What a push with this input would be now, or why there can be none. The input has no say in what is pushed. */
export async function planPush(session: LockedSession, input: Call["input"]): Promise<PushPlan | ApiError> {
  const { tx, row } = session;
  const branch = targetBranch(row.id);
  if (input.force || (input.branch ?? branch) !== branch)
    return invalid({ path: "", message: `A session pushes only to ${branch}, and never by force.` });

  const [repository] = await findRepositories(
    tx,
    row.workspaceId,
    row.repositoryId ? [row.repositoryId] : [],
  );
  if (!repository) return new ApiError("PUSH_SOURCE_MISSING", "The session has no repository to push to.");
  if ((input.repository_id ?? repository.id) !== repository.id)
    return new ApiError("GITHUB_REFUSED", `The session pushes only to its own repository, ${repository.id}.`);
  const checkpoint = await latestCheckpoint(session);
  if (!checkpoint) return new ApiError("PUSH_SOURCE_MISSING", "The session has no checkpoint to push yet.");
  if (await hasOpenPush(session))
    return new ApiError("PUSH_REQUEST_OPEN", "The session has a push that is still open.");

  const changes = `${count(checkpoint.commitCount, "commit")} (${count(checkpoint.fileCount, "file")})`;
  return {
    repositoryId: repository.id,
    repositoryName: repository.fullName,
    checkpointRevision: checkpoint.revision,
    summary: `Push ${changes} to ${repository.fullName}, on the branch ${branch}`,
  };
}

/** Ties a new call to the checkpoint that it pushes. */
export function recordPush(
  { tx }: LockedSession,
  call: Call,
  plan: PushPlan,
  requestedBy: Actor,
  receiptId: string | null = null,
): void {
  tx.enqueue(sql`
    INSERT INTO pushes (id, workspace_id, session_id, repository_id, repository_name, checkpoint_revision, requested_by, request_receipt_id)
    VALUES (${call.id}, ${call.workspaceId}, ${call.sessionId}, ${plan.repositoryId}, ${plan.repositoryName},
      ${plan.checkpointRevision}, ${json(requestedBy)}, ${receiptId})`);
}
