// A call whose runner waits in this process starts in the transaction that approves it, which spares the runner
// a transaction of its own. This is only a short cut: any other runner is woken, and starts its call itself.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { LongPollState, RequestContext, Runner } from "../../../schema";
import type { Transaction } from "../../../store";
import type { LockedSession } from "../../sessions";
import { admitRunner, type NamedCall } from "./admit-runner";
import type { LockedCall } from "./call";
import { canMove } from "./moves";
import { type Start, startApproved } from "./start-call";

interface WaitingRunner {
  runner: Runner;
  named: NamedCall;
  start: Start;
  poll: LongPollState;
  signal: AbortSignal;
}

export type StartForRunner = (session: LockedSession, call: LockedCall) => Promise<void>;

const waitingByCallId = new Map<string, WaitingRunner>();
const movedByPoll = new WeakMap<LongPollState, LockedCall>();

/** For a pending call whose input and effects this runner has just matched. It lasts as long as the request. */
export function noteWaiting(
  { request, runner }: RequestContext,
  { id, tool, toolUseId }: LockedCall,
  start: Start,
): void {
  const { poll, signal } = request;
  if (!poll || signal.aborted || waitingByCallId.get(id)?.poll === poll) return;
  const waiting = { runner, named: { tool, toolUseId }, start, poll, signal };
  waitingByCallId.set(id, waiting);
  void poll.ended.then(() => waitingByCallId.get(id) === waiting && waitingByCallId.delete(id));
}

/**
 * The call as it is being committed for this long poll, which holds its answer back until then. A query of the same
 * run may not see that transaction's changes yet.
 */
export function takeMoved({ request: { poll } }: RequestContext): LockedCall | undefined {
  if (!poll) return undefined;
  const call = movedByPoll.get(poll);
  movedByPoll.delete(poll);
  return call;
}

export function waitingSessionId(callId: string): string | undefined {
  return waitingByCallId.get(callId.toLowerCase())?.runner.sessionId;
}

/**
 * Reads what a start needs, if a runner waits. Ask right after `lockSession`, so that it reads under the lock.
 * It comes to nothing if the runner has lost its access.
 */
export function prepareStart(tx: Transaction, callId: string): StartForRunner | undefined {
  const waiting = waitingByCallId.get(callId.toLowerCase());
  if (!waiting) return undefined;
  const { runner, named, start, poll, signal } = waiting;
  // The slowest read goes behind the answer's own, so the database does it while the answer's writes are made.
  const reading = nextTurn().then(() => admitRunner(tx, runner, named));
  // An answer that starts nothing never asks for it.
  reading.catch(() => {});
  return async (session, call) => {
    if (!canMove(call, "start")) return;
    const facts = await reading;
    if (!facts || facts.abandoned) return;
    // One that is awake may be sending its last answer, and would then never hear of the start.
    if (!poll.isAsleep || signal.aborted) return;
    session.announceStatus();
    const moved = startApproved(session, call, facts, start);
    if (moved === call) return;
    // The run that `wakeFor` brings always takes it, and is thrown away if the commit fails.
    movedByPoll.set(poll, moved);
    poll.wakeFor(tx);
  };
}
