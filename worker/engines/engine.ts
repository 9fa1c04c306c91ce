import type { CallResult } from "../../client/gate";
import type { Tool, ToolDefinition } from "../tools/tool";

export interface ProposedCall {
  id: string;
  tool: string;
  input: Record<string, unknown>;
  /** The call that started the subagent which proposes this one. */
  parentId?: string;
}

export interface RecordedCall extends ProposedCall {
  result?: CallResult;
}

export type CallTool = (call: ProposedCall) => Promise<CallResult>;

export interface Turn {
  message: string;
  model: string;
  earlierTurns: { message: string; result: string | null }[];
  /** What earlier attempts at this turn proposed. Proposing one again under its id never runs it twice. */
  recordedCalls: RecordedCall[];
  /** The tools to offer the model. */
  tools: ToolDefinition[];
  /** Where the tools run. An engine only tells the model of it. */
  workspace: string;
  /** For what the engine keeps between a session's turns. It is outside the sandbox. */
  stateFolder: string;
  signal: AbortSignal;
  /** Records the model's words, once for a key. */
  say(key: string, text: string, parentCallId?: string): Promise<void>;
}

export interface Reply {
  text: string;
  /** Why the turn did not complete. An engine returns it, and does not throw, when it has usage to report. */
  failure?: unknown;
  inputTokens?: number;
  outputTokens?: number;
  costUsd?: number;
}

/** An engine talks to a model. It never runs a tool: all that it may do with a call is hand it to `callTool`. */
export interface Engine {
  /** Tools that steer this engine, and pass the gate like any other. */
  tools: Tool[];
  run(turn: Turn, callTool: CallTool): Promise<Reply>;
}
