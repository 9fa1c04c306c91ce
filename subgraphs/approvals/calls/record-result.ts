import { readsSecret, SECRET_RESULT_NOTE } from "../../../policy";
import { ApiError, type Runner } from "../../../schema";
import { mask, MASK } from "../../access-control";
import type { LockedSession } from "../../sessions";
import { noteAddresses } from "../team-rules/result-addresses";
import { byRunner } from "./actors";
import type { LockedCall } from "./call";
import { safeLink, valueInResult } from "./declared";
import { callHooks } from "./hooks";
import { moveCall } from "./move-call";
import { canMove } from "./moves";
import type { CallResult } from "./result";

const MAX_RESULT_LENGTH = 256 * 1024;
const NOT_RECORDED = "[The workspace does not record results.]";

export interface Report extends CallResult {
  attempt: string;
  /** What the data policy lets be stored of it. */
  kept: Pick<CallResult, "content" | "link">;
}

/** It comes before the transaction, as masking may take a while. */
export async function prepareReport(
  { attempt, isError, content, link }: CallResult & { attempt: string },
  { recordResults, redact }: Runner["dataPolicy"],
  workspaceId: string,
): Promise<Report> {
  const kept = recordResults ? await mask({ content, link }, redact, workspaceId) : { content: NOT_RECORDED };
  return { attempt, isError, content, link, kept };
}

function cutToFit(content: string): string {
  const over = content.length - MAX_RESULT_LENGTH;
  return over > 0 ? `${content.slice(0, MAX_RESULT_LENGTH)}\n[cut: ${over} more characters]` : content;
}

function resultOf({ linkPath }: LockedCall, isError: boolean, { content, link }: Report["kept"]): CallResult {
  const declared = linkPath !== null && !isError ? valueInResult(linkPath, content) : null;
  const whole = (address: unknown): string | null =>
    String(address).includes(MASK) ? null : safeLink(address);
  return { isError, content: cutToFit(content), link: whole(declared) ?? whole(link) };
}

export function recordResult(session: LockedSession, call: LockedCall, report: Report): LockedCall {
  const { attempt, isError, content, kept } = report;
  if (call.runnerAttempt !== attempt) {
    const why =
      call.runnerAttempt === null
        ? `The call is ${call.state}, and never started.`
        : "Another attempt started this call.";
    throw new ApiError("ATTEMPT_CONFLICT", why);
  }
  const move = isError ? "fail" : "succeed";
  if (!canMove(call, move)) return call;
  const end = (result: CallResult, exact = call.exact): LockedCall =>
    moveCall(session, call, move, byRunner(session), { result, exact });

  if (call.result && (call.redaction === "expired" || call.redaction === "erased"))
    return end({ ...call.result, isError });
  if (!isError) for (const hooks of callHooks) hooks.succeeded?.(session, call, content);
  if (readsSecret(call.effects)) return end({ isError, content: SECRET_RESULT_NOTE, link: null });
  noteAddresses(session, call.tool, content);
  const keepsExact = call.turnId !== null && kept.content !== content;
  return end(
    resultOf(call, isError, kept),
    keepsExact ? { ...call.exact, result: resultOf(call, isError, report) } : call.exact,
  );
}
