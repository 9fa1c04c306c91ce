import { type ErrorCode, ApiError, type RequestContext } from "../../../schema";
import { type MutationInput, type ReceiptDraft, write } from "../../access-control";
import { changeSession, type LockedSession } from "../../sessions";
import { loadPush, type Push } from "./push";

interface PushChange {
  operation: "request_push" | "resolve_push";
  action: "request" | "approve" | "reject";
  input: MutationInput & { sessionId: string; pushRequestId?: string };
}

const REFUSAL_NAMES: Partial<Record<ErrorCode, string>> = { GITHUB_REFUSED: "repository_not_allowed" };

function nameOf({ code, details }: ApiError): string {
  return String(details?.reason_code ?? REFUSAL_NAMES[code] ?? code.toLowerCase());
}

/**
 * A change to a push, whose refusal is recorded too. `work` returns the push's id, or a refusal: that is
 * committed as a failed receipt, and then thrown.
 */
export async function writePush(
  ctx: RequestContext,
  { operation, action, input }: PushChange,
  work: (session: LockedSession, receipt: ReceiptDraft) => Promise<string | ApiError>,
): Promise<Push | null> {
  const sessionId = input.sessionId.toLowerCase();
  const requestId = input.pushRequestId?.toLowerCase();
  const asked = { ...input, action };
  const change = {
    operation,
    target: { sessionId, requestId },
    input: asked,
    detail: {},
    concurrent: true,
  } as const;
  const { pushRequestId, refusal, receiptId, receiptError } = await write(ctx, change, (tx, receipt) =>
    changeSession(tx, { workspaceId: ctx.caller.workspaceId, sessionId }, async (session) => {
      const outcome = await work(session, receipt);
      const isRefused = outcome instanceof ApiError;
      const result = {
        pushRequestId: isRefused ? (requestId ?? null) : outcome,
        action,
        verdict: isRefused ? "refuse" : "allow",
        refusal: isRefused ? nameOf(outcome) : null,
      };
      receipt.target = { sessionId, requestId: result.pushRequestId ?? undefined };
      receipt.status = isRefused ? "failed" : "succeeded";
      receipt.error = isRefused ? { code: outcome.code, message: outcome.message } : null;
      receipt.detail = result;
      return result;
    }),
  );
  if (!receiptError) return loadPush(ctx, pushRequestId ?? "");
  const details = { reason_code: refusal, refusal, receipt_id: receiptId };
  throw new ApiError(receiptError.code, receiptError.message, details);
}
