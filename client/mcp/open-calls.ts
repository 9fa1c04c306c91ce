import type { JSONRPCRequest } from "@modelcontextprotocol/client";
import stringify from "safe-stable-stringify";

/** A call that the gate has started. One that the hook let through has no record of ours. */
export type Started = { callId: string; attempt: string } | "passed";

/**
 * The calls whose final answer a client has yet to get. MCP gives a call no id that outlasts its request, so
 * the client's retry is known by its tool and input.
 */
export interface OpenCalls {
  /** The id of the call that this request repeats, if it does. */
  resume(request: JSONRPCRequest): Promise<string | undefined>;
  /** The call waits, and its client with it. */
  hold(request: JSONRPCRequest, callId: string): Promise<void>;
  /** The client goes without the call's final answer. */
  release(request: JSONRPCRequest, callId: string): Promise<void>;
  /** The client is given the call's final answer. */
  settle(callId: string): Promise<void>;
  /** The server wants more input for a started call, and gave this `requestState`. */
  awaitRound(request: JSONRPCRequest, state: unknown, started: Started): Promise<void>;
  /** Gives the call whose next round this request is, only once. */
  takeRound(request: JSONRPCRequest, state: unknown): Promise<Started | undefined>;
}

export function callKey({ params }: JSONRPCRequest): string {
  return stringify([params?.name, params?.arguments ?? {}]);
}

export function roundKey(request: JSONRPCRequest, state: unknown): string {
  return stringify([callKey(request), state]);
}

/** For one client, which lives no longer than this process. Identical calls that overlap are separate calls. */
export class OpenCallsInMemory implements OpenCalls {
  private readonly released = new Shelf<string>();
  private readonly unfinished = new Shelf<Started>();

  async resume(request: JSONRPCRequest): Promise<string | undefined> {
    return this.released.take(callKey(request));
  }

  async hold(): Promise<void> {}

  async release(request: JSONRPCRequest, callId: string): Promise<void> {
    this.released.put(callKey(request), callId);
  }

  async settle(): Promise<void> {}

  async awaitRound(request: JSONRPCRequest, state: unknown, started: Started): Promise<void> {
    this.unfinished.put(roundKey(request, state), started);
  }

  async takeRound(request: JSONRPCRequest, state: unknown): Promise<Started | undefined> {
    return this.unfinished.take(roundKey(request, state));
  }
}

/** Values by key, each of which can be taken once. */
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
