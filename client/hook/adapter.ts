import type { ToolCall } from "../../policy";
import type { JsonObject } from "../http";
import type { Dialect } from "./dialect";

/** All that is particular to one coding agent's hook. It translates, and decides nothing. */
export interface Adapter {
  /** Its name in `countersign hook NAME`. */
  id: string;
  /** Its name in a session's title. */
  title: string;
  dialect: Dialect;
  /** For an agent that runs a call when its hook times out: how long to wait before saying "call again". */
  waitSeconds?: number;
  /** Null for an event that is none of ours. It throws on one that it cannot read, which blocks the call. */
  read(message: JsonObject): HookEvent | null;
  /** What to print in answer to `message`, if anything. */
  write(reply: Reply, message: JsonObject): object | undefined;
}

/** A call in the agent's own dialect. */
export interface AgentCall extends ToolCall {
  /** With none, the call is known by its tool and input. */
  id?: string;
}

export interface CallEvent {
  type: "call";
  call: AgentCall;
  /** Where the agent was started. It must not follow the agent's `cd`. */
  workspace: string;
  cwd: string;
  /** When no result will follow: what the record says in its place. */
  resultNote?: string;
}

export interface ResultEvent {
  type: "result";
  call: AgentCall;
  isError: boolean;
  output: unknown;
}

export type HookEvent = { sessionId: string } & (
  CallEvent | ResultEvent | { type: "prompt"; text: string } | { type: "end" }
);

export interface Reply {
  decision: "allow" | "deny";
  reason: string;
}

export function textField(message: JsonObject, name: string): string {
  const value = message[name];
  if (typeof value !== "string" || !value) throw new Error(`The hook event has no ${name}.`);
  return value;
}
