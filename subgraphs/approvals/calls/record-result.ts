import { readsSecret, SECRET_RESULT_NOTE } from "../../../policy";
import { ApiError } from "../../../schema";
import type { LockedSession } from "../../sessions";
import { noteAddresses } from "../team-rules/result-addresses";
import type { LockedCall } from "./call";
import { safeLink, valueInResult } from "./declared";
import { moveCall } from "./move-call";
import { canMove } from "./moves";
import { byRunner } from "./actors";
import { callHooks } from "./hooks";
import type { CallResult } from "./result";

const MAX_RESULT_LENGTH = 256 * 1024;

function cutToFit(content: string): string {
  const over = content.length - MAX_RESULT_LENGTH;
  return over > 0 ? `${content.slice(0, MAX_RESULT_LENGTH)}\n[cut: ${over} more characters]` : content;
}

export function recordResult(
  session: LockedSession,
  call: LockedCall,
  { attempt, isError, content, link }: CallResult & { attempt: string },
): LockedCall {
  if (call.runnerAttempt !== attempt) {
    const why =
      call.runnerAttempt === null
        ? `The call is ${call.state}, and never started.`
        : "Another attempt started this call.";
    throw new ApiError("ATTEMPT_CONFLICT", why);
  }
  const move = isError ? "fail" : "succeed";
  if (!canMove(call, move)) return call;
  if (!isError) for (const hooks of callHooks) hooks.succeeded?.(session, call, content);

  if (readsSecret(call.effects))
    return moveCall(session, call, move, byRunner(session), {
      result: { isError, content: SECRET_RESULT_NOTE, link: null },
    });

  noteAddresses(session, call.tool, content);
  const declaredLink =
    call.linkPath !== null && !isError ? safeLink(valueInResult(call.linkPath, content)) : null;
  const result = { isError, content: cutToFit(content), link: declaredLink ?? safeLink(link) };
  return moveCall(session, call, move, byRunner(session), { result });
}
