import { isDeepStrictEqual } from "node:util";
import { type Classification, effectsFor, inspectedCall } from "../../../policy";
import { ApiError, type RequestContext, type Runner, unauthorized } from "../../../schema";
import { rememberJsonText, sql } from "../../../store";
import { findMasked, mask, type Masked } from "../../access-control";
import { findTurn, type LockedSession, lockSession } from "../../sessions";
import { withdrawAbandoned } from "../calls/abandoned";
import { byPolicy, byRunner } from "../calls/actors";
import { admitRunner } from "../calls/admit-runner";
import type { LockedCall } from "../calls/call";
import { digestOf, sortAhead } from "../calls/digest";
import type { Facts } from "../calls/facts";
import { findNamedCall } from "../calls/find-calls";
import { maskWhenEnded } from "../calls/masking";
import { moveCall } from "../calls/move-call";
import { canMove } from "../calls/moves";
import { type Proposal, recordCall } from "../calls/record-call";
import { errorResult } from "../calls/result";
import { runDeadline, type Start, startApproved } from "../calls/start-call";
import { noteWaiting, takeMoved } from "../calls/waiting-runners";
import { applyDeadlines } from "../deadlines/apply-deadlines";
import { confine } from "../pushes/confine";
import { recordPush } from "../pushes/propose";
import { classify } from "../verdicts/classify";
import { judge } from "../verdicts/judge";
import type { ProposeCallInput } from "./inputs";

const DEFAULT_RUN_SECONDS = 900;
const EFFECTS_CHANGED =
  "Denied: what this call would touch changed while it waited, so its approval does not cover it. Propose it again.";

interface Asking {
  runner: Runner;
  proposal: Proposal;
  /** Whether the effects are the runner's own, and not the server's guess at them. */
  inspected: boolean;
  /** Null if the runner only asks, and will run the call later. */
  start: Start | null;
  /** Null if the input holds no secret. */
  masked: Masked<Proposal["input"]> | null;
}

/** Takes a call that has a record as far as it can go. */
async function resume(
  session: LockedSession,
  { proposal, inspected, start }: Asking,
  facts: Facts,
  stored: LockedCall,
): Promise<LockedCall> {
  if (stored.inputDigest !== digestOf(stored.inputSalt, proposal)) {
    throw new ApiError(
      "IDEMPOTENCY_CONFLICT",
      "This call id was used with another tool or other input. Propose the new call under a new id.",
    );
  }
  const call = await applyDeadlines(session, stored);
  if (
    inspected &&
    canMove(call, "refuse") &&
    !isDeepStrictEqual(call.effects, structuredClone(proposal.effects))
  ) {
    return moveCall(session, call, "refuse", byPolicy(session), { result: errorResult(EFFECTS_CHANGED) });
  }
  if (!start) return call;
  if (canMove(call, "start")) return startApproved(session, call, facts, start);
  if (call.state === "started" && call.runnerAttempt === start.attempt && call.runDeadline) {
    session.tx.enqueue(
      sql`UPDATE calls SET run_deadline = ${runDeadline(call.now, start)} WHERE id = ${call.id}`,
    );
  }
  return call;
}

/** Null when the classifier has yet to be asked. */
async function record(
  session: LockedSession,
  { proposal, start, masked }: Asking,
  facts: Facts,
  classification: Classification | undefined,
): Promise<LockedCall | null> {
  const { push, fault, summary } = await confine(session, proposal);
  const judgement = await judge(session, proposal, facts, { fault, summary, classification });
  if (!judgement) return null;
  const isPaused = session.row.admissionState === "paused";
  const call = recordCall(session, proposal, judgement, facts, isPaused ? null : start);
  if (push && call.verdict !== "deny") recordPush(session, call, push, byRunner(session));
  return masked ? maskWhenEnded(session, call, { input: masked.value, secrets: masked.secrets }) : call;
}

/** A new call takes two round trips, shared with others: the locks with the reads, then the writes with the commit. */
function advance(
  ctx: RequestContext,
  asking: Asking,
  classification: Classification | undefined,
): Promise<LockedCall | null> {
  const { runner, proposal } = asking;
  return ctx.store.sharedTransaction(runner.workspaceId, runner.sessionId, async (tx) => {
    const [session, admitted] = await Promise.all([
      lockSession(tx, runner),
      admitRunner(tx, runner, proposal),
    ]);
    if (!admitted) throw unauthorized();
    const { abandoned, isRecorded } = admitted;
    // The locks may have been slow to come. A call started now would never run, and be left `unknown`.
    if (ctx.request.clientHasLeft?.())
      throw new ApiError("BACKEND_UNAVAILABLE", "The agent stopped waiting.");
    if (abandoned) {
      tx.requireOwn();
      await withdrawAbandoned(session);
    }
    const stored = isRecorded && (await findNamedCall(tx, runner, proposal.toolUseId));
    const facts = abandoned ? { ...admitted, interrupted: true } : admitted;
    const call = await (stored
      ? resume(session, asking, facts, stored)
      : record(session, asking, facts, classification));
    session.save();
    return call;
  });
}

/** A hosted agent's request is its turn's message, whatever the runner says. */
async function userRequestOf({ store, runner }: RequestContext, sent: string | null): Promise<string | null> {
  return runner.turnId === null
    ? sent
    : (await findTurn(store, runner.sessionId, String(runner.turnId))).message;
}

/** Makes or finds the call's record, and starts it for this attempt if it may run. */
export async function proposeCall(ctx: RequestContext, input: ProposeCallInput): Promise<LockedCall> {
  const moved = takeMoved(ctx);
  if (moved) return moved;
  const { runner } = ctx;
  const { turnId, attemptNumber } = runner;
  rememberJsonText(input.input);
  await sortAhead(input.input, runner.workspaceId);
  const call = inspectedCall(input, effectsFor(input, input.effects));
  const runSeconds = turnId === null ? (input.runSeconds ?? DEFAULT_RUN_SECONDS) : null;
  const asking: Asking = {
    runner,
    proposal: {
      turnId,
      attemptNumber,
      toolUseId: input.callId,
      parentCallId: input.parentCallId ?? null,
      userRequest: input.userRequest,
      maskedUserRequest: await mask(input.userRequest, runner.dataPolicy.redact, runner.workspaceId),
      client: {
        confines: input.confines ?? false,
        hasOwnPrompts: input.hasOwnPrompts ?? false,
        asksInTerminal: input.asksInTerminal ?? false,
      },
      ...call,
    },
    masked: await findMasked(input.input, runner.dataPolicy.redact, runner.workspaceId),
    inspected: Object.is(call.effects, input.effects),
    start: input.start === false ? null : { attempt: input.attempt, runSeconds },
  };
  // The classifier is asked between two transactions, so that no lock is held while a model thinks.
  for (let classification: Classification | undefined; ;) {
    const recorded = await advance(ctx, asking, classification);
    if (recorded?.state === "pending" && asking.start) noteWaiting(ctx, recorded, asking.start);
    if (recorded) return recorded;
    classification = await classify(ctx.services, call, await userRequestOf(ctx, input.userRequest ?? null));
  }
}
