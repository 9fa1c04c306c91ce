import { readsSecret, SECRET_RESULT_NOTE } from "../../../policy";
import { notFound, ApiError, type RequestContext } from "../../../schema";
import { changeSession, type LockedSession } from "../../sessions";
import { findCalls, isCallNamed, type LockedCall } from "../calls/call";
import { linkAt, safeLink } from "../calls/declared";
import { byRunner, errorResult, moveCall } from "../calls/move-call";
import { canMove } from "../calls/moves";
import type { ReportCallInput } from "./inputs";

const MAX_RESULT_LENGTH = 256 * 1024;

function withOwnCall(
  ctx: RequestContext,
  callId: string,
  work: (session: LockedSession, call: LockedCall) => Promise<LockedCall>,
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

function cutToFit(content: string): string {
  const over = content.length - MAX_RESULT_LENGTH;
  return over > 0 ? `${content.slice(0, MAX_RESULT_LENGTH)}\n[cut: ${over} more characters]` : content;
}

export async function recordResult(
  session: LockedSession,
  call: LockedCall,
  { attempt, isError, content, link }: Omit<ReportCallInput, "callId">,
): Promise<LockedCall> {
  if (call.runnerAttempt !== attempt) {
    const why =
      call.runnerAttempt === null
        ? `The call is ${call.state}, and never started.`
        : "Another attempt started this call.";
    throw new ApiError("ATTEMPT_CONFLICT", why);
  }
  const move = isError ? "fail" : "succeed";
  if (!canMove(call, move)) return call;

  if (readsSecret(call.effects))
    return moveCall(session, call, move, byRunner(session), {
      result: { isError, content: SECRET_RESULT_NOTE, link: null },
    });

  const declaredLink = call.linkPath !== null && !isError ? linkAt(call.linkPath, content) : null;
  const result = { isError, content: cutToFit(content), link: declaredLink ?? safeLink(link) };
  return moveCall(session, call, move, byRunner(session), { result });
}

export function reportCall(ctx: RequestContext, input: ReportCallInput): Promise<LockedCall> {
  return withOwnCall(ctx, input.callId, (session, call) => recordResult(session, call, input));
}

/** A call that has started or ended is left as it is. */
export function withdrawCall(ctx: RequestContext, callId: string): Promise<LockedCall> {
  return withOwnCall(ctx, callId, async (session, call) => {
    const result = errorResult("Cancelled before it ran: the agent withdrew it.");
    return canMove(call, "cancel") ? moveCall(session, call, "cancel", byRunner(session), { result }) : call;
  });
}
