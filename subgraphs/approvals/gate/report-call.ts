import { notFound, type RequestContext } from "../../../schema";
import { changeSession, type LockedSession } from "../../sessions";
import { byRunner } from "../calls/actors";
import type { LockedCall } from "../calls/call";
import { findCalls, isCallNamed } from "../calls/find-calls";
import { moveCall } from "../calls/move-call";
import { canMove } from "../calls/moves";
import { recordResult } from "../calls/record-result";
import { errorResult } from "../calls/result";
import type { ReportCallInput } from "./inputs";

function withOwnCall(
  ctx: RequestContext,
  callId: string,
  work: (session: LockedSession, call: LockedCall) => LockedCall,
): Promise<LockedCall> {
  const { runner } = ctx;
  return ctx.store.transaction((tx) =>
    changeSession(tx, runner, async (session) => {
      const [call] = await findCalls(session, isCallNamed(callId, runner.turnId));
      if (!call) throw notFound("call");
      return work(session, call);
    }),
  );
}

export function reportCall(ctx: RequestContext, input: ReportCallInput): Promise<LockedCall> {
  return withOwnCall(ctx, input.callId, (session, call) => recordResult(session, call, input));
}

/** A call that has started or ended is left as it is. */
export function withdrawCall(ctx: RequestContext, callId: string): Promise<LockedCall> {
  return withOwnCall(ctx, callId, (session, call) => {
    const result = errorResult("Cancelled before it ran: the agent withdrew it.");
    return canMove(call, "cancel") ? moveCall(session, call, "cancel", byRunner(session), { result }) : call;
  });
}
