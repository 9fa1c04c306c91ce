import type { Actor } from "../../../schema";
import { recordAudit } from "../../access-control";
import {
  cancelQueuedTurns,
  forgetExactTurns,
  hasEnded,
  interruptTurn,
  type LockedSession,
} from "../../sessions";
import { cancelUnstarted, loseStarted } from "../calls/move-call";

/** Leaves no request open. A hosted runner is told to stop and still reports; an attached one loses its token. */
export async function endSession(
  session: LockedSession,
  admissionState: "closed" | "stopped",
  actor: Actor,
): Promise<void> {
  const { id: sessionId, workspaceId, agentId, kind, revision } = session.row;
  if (hasEnded(session.row)) return;
  await cancelUnstarted(session, actor, "the session ended");
  if (kind === "attached") await loseStarted(session);
  await cancelQueuedTurns(session, "session_ended");
  await interruptTurn(session);
  if (kind === "hosted") forgetExactTurns(session);
  session.update({ admissionState, activity: "stopped", revision: revision + 1 });
  recordAudit(session.tx, {
    workspaceId,
    sessionId,
    agentId,
    action: "session_ended",
    actor,
    detail: { admissionState },
  });
}
