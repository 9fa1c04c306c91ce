import { denialAtStart } from "../../../policy";
import type { LockedSession } from "../../sessions";
import type { LockedCall } from "../calls/call";
import { type Facts, rulesForWaiting } from "../calls/facts";
import { moveCall } from "../calls/move-call";
import { byPolicy, byRunner } from "./actors";
import { secondsAfter } from "./clock";
import { refusalResult } from "./result";

/** Who would start an allowed call, and for how long they may stay silent. */
export interface Start {
  attempt: string;
  runSeconds: number | null;
}

export function runDeadline(now: Date, { runSeconds }: Start): Date | null {
  return runSeconds === null ? null : secondsAfter(now, runSeconds);
}

export function startApproved(
  session: LockedSession,
  call: LockedCall,
  facts: Facts,
  start: Start,
): LockedCall {
  const refusal = denialAtStart(call.effects, rulesForWaiting(session.row, call, facts));
  if (refusal)
    return moveCall(session, call, "refuse", byPolicy(session), {
      result: refusalResult(call.tool, refusal),
    });
  if (session.row.admissionState === "paused") return call;
  return moveCall(session, call, "start", byRunner(session), {
    runnerAttempt: start.attempt,
    runDeadline: runDeadline(call.now, start),
  });
}
