import {
  atMostBytes,
  type Channel,
  checkingUnderLock,
  checkRequestAccess,
  checkScope,
  invalid,
  notFound,
  type RequestContext,
  requestsSessionId,
} from "../../../schema";
import type { Transaction } from "../../../store";
import { maskForCaller, MutationInput, write, Written } from "../../access-control";
import { lockSession } from "../../sessions";
import type { Call } from "../calls/call";
import { maskWhenEnded } from "../calls/masking";
import { QuestionAnswerInput, readAnswers } from "../calls/questions";
import { RequestKind } from "../calls/request-kind";
import { prepareStart, waitingSessionId } from "../calls/waiting-runners";
import { type Answer, AnswerDecision } from "./answer";
import { type Answering, applyAnswer } from "./apply-answer";
import { findRequest } from "./find-request";

export const answerReason = atMostBytes(8192).transform((text) => text.trim().toWellFormed() || null);

export interface AnswerInput extends MutationInput {
  requestId: string;
  /** A question needs none with its `answers`. */
  decision?: AnswerDecision | null;
  /** As `answerReason` gives it. */
  reason?: string | null;
  answers?: QuestionAnswerInput[] | null;
  remember?: boolean | null;
  /** These two are what the channel takes the request to be, and must match it. */
  sessionId?: string | null;
  kind?: RequestKind | null;
}

export interface Answered extends Written {
  requestId: string;
  answerId: string;
  /** Left out when the request is a retry of an earlier one. */
  recorded?: Answer;
}

function answeringOf(call: Call, input: AnswerInput, surface: Channel): Answering {
  const { kind, decision, answers, reason = null } = input;
  const isQuestion = call.kind === "question";
  if (kind && kind !== call.kind && !(kind === "permission" && call.kind === "push")) {
    throw invalid({ path: "kind", message: `must be ${call.kind} for this request` });
  }
  const takesAnswers = isQuestion && decision !== "deny";
  if (answers && !takesAnswers)
    throw invalid({ path: "answers", message: "go only with a question that is not denied" });
  if (!decision && !isQuestion) throw invalid({ path: "decision", message: "is required" });
  return {
    decision: decision ?? "allow",
    reason,
    answers: takesAnswers ? readAnswers(call.input, answers ?? []) : null,
    remember: input.remember ?? false,
    surface,
  };
}

/**
 * Answers a request as `ctx.caller`, with every check, a receipt and an audit entry. It is all that a channel
 * needs: one that has no credential of the person's makes its context with `RequestContext.forPerson`.
 */
export async function answerRequest(
  ctx: RequestContext,
  input: AnswerInput,
  surface: Channel,
): Promise<Answered> {
  checkScope(ctx.caller, "sessions:approve");
  return checkingUnderLock(
    ctx,
    (locked) => checkRequestAccess(locked, "answer", input.requestId),
    () => writeAnswer(ctx, input, surface),
  );
}

async function writeAnswer(ctx: RequestContext, input: AnswerInput, surface: Channel): Promise<Answered> {
  const { workspaceId } = ctx.caller;
  const sessionId = waitingSessionId(input.requestId) ?? (await requestsSessionId(ctx, input.requestId));
  if (!sessionId || sessionId !== (input.sessionId?.toLowerCase() ?? sessionId)) throw notFound("request");

  const reason = await maskForCaller(ctx, input.reason);
  const freeTexts = input.answers?.map(({ freeText }) => freeText?.trim() || null) ?? [];
  const maskedTexts = input.answers ? await maskForCaller(ctx, freeTexts) : [];
  const read = (tx: Transaction) =>
    Promise.all([
      lockSession(tx, { workspaceId, sessionId }),
      findRequest(tx, input.requestId),
      input.decision === "deny" ? undefined : prepareStart(tx, input.requestId),
    ]);
  const change = {
    operation: "answer",
    target: { sessionId },
    input,
    detail: {},
    concurrent: true,
    read,
  } as const;
  // It stays out of the work's result, which the receipt keeps: the reason must be erasable.
  let recorded: Answer | undefined;
  const written = await write(ctx, change, async (_tx, receipt, [session, call, startForRunner]) => {
    if (!call) throw notFound("request");
    const answering = answeringOf(call, { ...input, reason }, surface);
    const { decision, remember } = answering;
    receipt.target = { sessionId, turnId: call.turnId, requestId: call.id };
    receipt.detail = { tool: call.tool, inputDigest: call.inputDigest, decision, remember, surface };
    const applied = await applyAnswer(ctx, session, call, answering, receipt);
    let answered = applied.call;
    if (answering.answers) {
      const answers = answering.answers.map((answer) => ({
        ...answer,
        freeText: maskedTexts[freeTexts.indexOf(answer.freeText)] ?? null,
      }));
      answered = maskWhenEnded(session, answered, { answers });
    }
    receipt.followUps.push(async () => {
      await startForRunner?.(session, answered);
      session.save();
    });
    recorded = applied.answer;
    return { requestId: call.id, answerId: recorded.id };
  });
  return { ...written, recorded };
}
