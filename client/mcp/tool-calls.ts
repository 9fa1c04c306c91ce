import { randomUUID } from "node:crypto";
import type { JSONRPCRequest, JSONRPCResponse } from "@modelcontextprotocol/client";
import type { AttachedSession } from "../attached-session";
import type { CallResult, Decision, GateCall, GateClient } from "../gate";
import { isWaiting, refusalText } from "../gate-answer";
import { isObject, isUnauthorized, messageOf } from "../http";
import { resultText } from "../result-text";
import type { OpenCalls, Started } from "./open-calls";
import { type Upstream, UpstreamRefusal } from "./upstream";

/** How long a started call's result is still awaited, for the record, once its client has gone. */
const ABANDONED_RUN_MS = 10 * 60 * 1000;

/** An MCP server, and the gate that its calls pass. */
export interface GatedServer {
  /** As in `mcp__NAME__TOOL`. */
  name: string;
  upstream: Pick<Upstream, "request">;
  session: Pick<AttachedSession, "connect" | "record">;
  openCalls: OpenCalls;
  /** How long one request is held while its call waits. */
  waitSeconds: number;
  /** Whether a coding agent's hook has already put this call through the gate. */
  takePass?(request: JSONRPCRequest, call: Omit<GateCall, "callId">): boolean;
}

export interface Caller {
  /** Aborts when the client will not read the answer. */
  signal: AbortSignal;
  /** Whether that means that it has cancelled the call, and not just lost its connection. */
  abortCancels: boolean;
  /** The call that the request continues, where the transport knows. */
  callId?: string;
  /** Tells the client that the call waits, until the returned function is called. */
  showWaiting(message: string, callId: string): () => void;
}

/** Puts a `tools/call` through the gate. */
export async function answerToolCall(
  server: GatedServer,
  request: JSONRPCRequest,
  caller: Caller,
): Promise<JSONRPCResponse> {
  const { name, arguments: args, requestState, inputResponses } = request.params ?? {};
  const input = args ?? {};
  if (typeof name !== "string" || !isObject(input)) {
    return toolError(request, "Not run: a tool call needs a name, and an object as its arguments.");
  }
  const call = { tool: `mcp__${server.name}__${name}`, input };
  const isNextRound = requestState !== undefined || inputResponses !== undefined;
  const started =
    (isNextRound && (await server.openCalls.takeRound(request, requestState))) ||
    (server.takePass?.(request, call) && "passed");
  return started ? run(server, request, call, started, caller) : askThenRun(server, request, call, caller);
}

async function askThenRun(
  server: GatedServer,
  request: JSONRPCRequest,
  toolCall: Omit<GateCall, "callId">,
  caller: Caller,
): Promise<JSONRPCResponse> {
  const { openCalls } = server;
  const until = Date.now() + server.waitSeconds * 1000;
  const signal = caller.abortCancels ? caller.signal : undefined;
  const earlierId = caller.callId ?? (await openCalls.resume(request));
  const callId = earlierId ?? randomUUID();
  const call = { ...toolCall, callId };
  let hasWaited = earlierId !== undefined;
  // A request outlasts trouble with the server, since the model is told to come back for it.
  const keepOpen = (error: unknown) => hasWaited && !signal?.aborted && !isUnauthorized(error);

  async function decide(gate: GateClient): Promise<Decision> {
    const first = await gate.ask(call, { signal, until: 0, keepOpen });
    if (!isWaiting(first.answer)) return first;
    hasWaited = true;
    await openCalls.hold(request, callId);
    const { url } = first.answer;
    const stopShowing = caller.showWaiting(`Waiting for approval${url ? ` at ${url}` : ""}`, callId);
    try {
      if (signal?.aborted) await gate.withdraw(callId);
      return await gate.ask(call, { signal, until, keepOpen });
    } finally {
      stopShowing();
    }
  }

  let decision: Decision;
  try {
    decision = await decide((await server.session.connect()).gate);
  } catch (error) {
    if (!keepOpen(error)) return toolError(request, `Not run. ${messageOf(error)}`);
    await openCalls.release(request, callId).catch(() => {});
    const advice = "It is still waiting for approval: call again with exactly the same arguments.";
    return toolError(request, `Not run. ${messageOf(error)} ${advice}`);
  }
  if (decision.run) return run(server, request, call, { callId, attempt: decision.attempt }, caller);
  if (isWaiting(decision.answer)) await openCalls.release(request, callId);
  else if (decision.answer.state !== "started" && !caller.signal.aborted) await openCalls.settle(callId);
  return toolError(request, refusalText(decision));
}

/** Runs a call that has been let through, or the next round of one. */
async function run(
  server: GatedServer,
  request: JSONRPCRequest,
  toolCall: Omit<GateCall, "callId">,
  started: Started,
  { signal }: Caller,
): Promise<JSONRPCResponse> {
  const { upstream, openCalls } = server;
  const abandoned = new AbortController();
  let giveUp: NodeJS.Timeout | undefined;
  function onAbort(): void {
    giveUp = setTimeout(() => abandoned.abort("its client left."), ABANDONED_RUN_MS).unref();
    // The client never hears the outcome, so its retry must find this call.
    if (started !== "passed") openCalls.release(request, started.callId).catch(() => {});
  }
  if (signal.aborted) onAbort();
  else signal.addEventListener("abort", onAbort);

  const send = () =>
    upstream.request(request, abandoned.signal).catch((error: unknown) => {
      if (error instanceof UpstreamRefusal) return toolError(request, `Not run. ${error.message}`);
      throw error;
    });
  try {
    const response = await (started === "passed"
      ? send()
      : recorded(server, toolCall, started, send, signal));
    if (needsInput(response) && "result" in response)
      await openCalls.awaitRound(request, response.result.requestState, started);
    return response;
  } catch (error) {
    return toolError(request, `${messageOf(error)} The call may have run; do not retry it blindly.`);
  } finally {
    clearTimeout(giveUp);
    signal.removeEventListener("abort", onAbort);
    // The call has run, so no fault here may keep its result from the client.
    if (started !== "passed" && !signal.aborted) await openCalls.settle(started.callId).catch(() => {});
  }
}

async function recorded(
  { session }: GatedServer,
  toolCall: Omit<GateCall, "callId">,
  { callId, attempt }: Exclude<Started, "passed">,
  send: () => Promise<JSONRPCResponse>,
  abandoned: AbortSignal,
): Promise<JSONRPCResponse> {
  const { gate } = await session.connect();
  const response = await gate.whileRunning({ ...toolCall, callId }, attempt, send, abandoned);
  if (!needsInput(response)) await session.record(gate, callId, attempt, resultOf(response));
  return response;
}

function needsInput(response: JSONRPCResponse): boolean {
  return "result" in response && response.result.resultType === "input_required";
}

function resultOf(response: JSONRPCResponse): CallResult {
  if ("error" in response) return { isError: true, content: response.error.message };
  return { isError: response.result.isError === true, content: resultText(response.result) };
}

/** A refusal is a tool's result, not a protocol error, so that the model gets to read it. */
function toolError({ id }: JSONRPCRequest, text: string): JSONRPCResponse {
  const result = { resultType: "complete", isError: true, content: [{ type: "text", text }] };
  return { jsonrpc: "2.0", id, result };
}
