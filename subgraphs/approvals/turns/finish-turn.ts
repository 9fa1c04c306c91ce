import { sql } from "../../../store";
import { endTurn, type LockedSession, type Turn, type TurnEnding } from "../../sessions";
import { byPolicy } from "../calls/actors";
import { forgetExactCalls } from "../calls/masking";
import { cancelUnstarted, loseStarted } from "../calls/move-call";

/** Ends a turn, with none of its calls left open. */
export async function finishTurn(session: LockedSession, turn: Turn, ending: TurnEnding): Promise<void> {
  const ofTurn = sql`turn_id = ${turn.id}`;
  await cancelUnstarted(session, byPolicy(session), "its turn ended", ofTurn);
  await loseStarted(session, ofTurn);
  forgetExactCalls(session);
  await endTurn(
    session,
    turn,
    turn.interrupted ? { ...ending, outcome: "interrupted", terminalReason: null } : ending,
  );
}
