import { notFound, type RequestContext } from "../../../schema";
import { mask } from "../../access-control";
import { type LockedSession, lockSession } from "../../sessions";
import { answerInTerminal, startAfterTheFact } from "../answers/terminal";
import { byRunner } from "../calls/actors";
import type { LockedCall } from "../calls/call";
import { findNamedCall } from "../calls/find-calls";
import { moveCall } from "../calls/move-call";
import { canMove } from "../calls/moves";
import { prepareReport, recordResult } from "../calls/record-result";
import { errorResult } from "../calls/result";
import type { ReportCallInput, TerminalAnswerInput } from "./inputs";

function withOwnCall(
  ctx: RequestContext,
  callId: string,
  work: (session: LockedSession, call: LockedCall) => LockedCall,
): Promise<LockedCall> {
  const { runner } = ctx;
  return ctx.store.queuedTransaction(runner.sessionId, async (tx) => {
    const [session, call] = await Promise.all([lockSession(tx, runner), findNamedCall(tx, runner, callId)]);
    if (!call) throw notFound("call");
    const changed = work(session, call);
    session.save();
    return changed;
  });
}

export function findOwnCall(ctx: RequestContext, callId: string): Promise<LockedCall> {
  return withOwnCall(ctx, callId, (_session, call) => call);
}

export async function reportCall(ctx: RequestContext, input: ReportCallInput): Promise<LockedCall> {
  const { callId, attempt, approvedInTerminal } = input;
  const report = await prepareReport(input, ctx.runner.dataPolicy, ctx.runner.workspaceId);
  if (approvedInTerminal) await answerInTerminal(ctx, callId, { decision: "allow" });
  return withOwnCall(ctx, callId, (session, call) =>
    recordResult(session, approvedInTerminal ? startAfterTheFact(session, call, attempt) : call, report),
  );
}

export async function reportTerminalAnswer(
  ctx: RequestContext,
  input: TerminalAnswerInput,
): Promise<LockedCall> {
  const { callId, decision } = input;
  const reason = await mask(input.reason, ctx.runner.dataPolicy.redact, ctx.runner.workspaceId);
  await answerInTerminal(ctx, callId, { decision, reason });
  return findOwnCall(ctx, callId);
}

/** A call that has started or ended is left as it is. */
export function withdrawCall(ctx: RequestContext, callId: string): Promise<LockedCall> {
  return withOwnCall(ctx, callId, (session, call) => {
    const result = errorResult("Cancelled before it ran: the agent withdrew it.");
    return canMove(call, "cancel") ? moveCall(session, call, "cancel", byRunner(session), { result }) : call;
  });
}
