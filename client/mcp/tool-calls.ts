import { randomUUID } from "node:crypto";
import type { JSONRPCRequest, JSONRPCResponse } from "@modelcontextprotocol/client";
import stringify from "safe-stable-stringify";
import type { Target } from "../attach";
import type { AttachedSession } from "../attached-session";
import type { CallResult, GateCall, GateClient } from "../gate";
import { isWaiting, refusalText } from "../gate-answer";
import { takePass } from "../hook/pass";
import { isObject, isUnauthorized, messageOf } from "../http";
import { resultText } from "../result-text";
import type { Upstream } from "./upstream";

export interface CallSettings extends Target {
  /** The Countersign server. */
  url: string;
  /** The MCP server's name, as in `mcp__NAME__TOOL`. */
  name: string;
  waitSeconds: number;
}

export interface Caller {
  /** Aborts when the client cancels its request. */
  signal: AbortSignal;
  /** Tells the client that the call waits, until the returned function is called. */
  showWaiting(message: string): () => void;
}

/** Runs a call that has been let through, or the next round of one. */
type Run = (request: JSONRPCRequest, signal: AbortSignal) => Promise<JSONRPCResponse>;

/** Puts each `tools/call` through the gate. */
export class ToolCalls {
  /** By tool and input, the calls whose final answer the client has yet to get. Its retry takes one up. */
  private readonly unanswered = new Shelf<string>();
  /** By tool, input and the server's state, started calls for which the server wants more input. */
  private readonly unfinished = new Shelf<Run>();

  constructor(
    private readonly settings: CallSettings,
    private readonly session: AttachedSession,
    private readonly upstream: Upstream,
  ) {}

  async answer(request: JSONRPCRequest, caller: Caller): Promise<JSONRPCResponse> {
    const { name, arguments: args, _meta, requestState, inputResponses } = request.params ?? {};
    const input = args ?? {};
    if (typeof name !== "string" || !isObject(input)) {
      return toolError(request, "Not run: a tool call needs a name, and an object as its arguments.");
    }
    const tool = `mcp__${this.settings.name}__${name}`;
    const isNextRound = requestState !== undefined || inputResponses !== undefined;
    const nextRound = isNextRound && this.unfinished.take(roundKey(request, requestState));
    if (nextRound) return this.runRound(nextRound, request, caller.signal);

    const toolUseId = _meta?.["claudecode/toolUseId"];
    const { url } = this.settings;
    if (typeof toolUseId === "string" && takePass({ url, toolUseId, tool, input }, this.settings)) {
      return this.runRound((round) => this.upstream.request(round), request, caller.signal);
    }
    return this.askThenRun(request, tool, input, caller);
  }

  private async askThenRun(request: JSONRPCRequest, tool: string, input: object, caller: Caller) {
    const { signal } = caller;
    const until = Date.now() + this.settings.waitSeconds * 1000;
    const earlierId = this.unanswered.take(callKey(request));
    const call = { callId: earlierId ?? randomUUID(), tool, input };
    let stopShowing: (() => void) | undefined;
    const onWaiting = ({ url }: { url?: string }) => {
      stopShowing = caller.showWaiting(`Waiting for approval${url ? ` at ${url}` : ""}`);
    };
    // A request outlasts trouble with the server, since the model is told to come back for it.
    const keepOpen = (error: unknown) =>
      Boolean(earlierId || stopShowing) && !signal.aborted && !isUnauthorized(error);

    let run: Run;
    try {
      const { gate } = await this.session.connectForCall();
      const decision = await gate.ask(call, { signal, until, onWaiting, keepOpen });
      if (!decision.run) {
        if (isWaiting(decision.answer)) this.unanswered.put(callKey(request), call.callId);
        return toolError(request, refusalText(decision));
      }
      run = this.recordedRun(gate, call, decision.attempt);
    } catch (error) {
      if (!keepOpen(error)) return toolError(request, `Not run. ${messageOf(error)}`);
      this.unanswered.put(callKey(request), call.callId);
      const advice = "It is still waiting for approval: call again with exactly the same arguments.";
      return toolError(request, `Not run. ${messageOf(error)} ${advice}`);
    } finally {
      stopShowing?.();
    }
    return this.runRound(run, request, signal);
  }

  private recordedRun(gate: GateClient, call: GateCall, attempt: string): Run {
    return async (request, signal) => {
      // A client that gives up now never hears the outcome, so its retry must find this call.
      signal.addEventListener("abort", () => this.unanswered.put(callKey(request), call.callId));
      const response = await gate.whileRunning(call, attempt, () => this.upstream.request(request), signal);
      if (!needsInput(response)) await this.session.record(gate, call.callId, attempt, resultOf(response));
      return response;
    };
  }

  private async runRound(run: Run, request: JSONRPCRequest, signal: AbortSignal): Promise<JSONRPCResponse> {
    try {
      const response = await run(request, signal);
      if (needsInput(response) && "result" in response) {
        this.unfinished.put(roundKey(request, response.result.requestState), run);
      }
      return response;
    } catch (error) {
      return toolError(request, `${messageOf(error)} The call may have run; do not retry it blindly.`);
    }
  }
}

/** Values by key, each of which can be taken once. Identical calls that overlap are still separate calls. */
class Shelf<Value> {
  private readonly entries: { key: string; value: Value }[] = [];

  put(key: string, value: Value): void {
    this.entries.push({ key, value });
  }

  take(key: string): Value | undefined {
    const index = this.entries.findIndex((entry) => entry.key === key);
    return index < 0 ? undefined : this.entries.splice(index, 1)[0]?.value;
  }
}

const callKey = ({ params }: JSONRPCRequest) => stringify([params?.name, params?.arguments ?? {}]);
const roundKey = (request: JSONRPCRequest, state: unknown) => stringify([callKey(request), state]);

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
