import type { Files, ToolCall } from "../../policy";
import type { Target } from "../attach";
import { isObject, type JsonObject } from "../http";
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
  /** For an agent that does not tell its model why a hook failed. The failure is then given as a denial. */
  hidesFailures?: boolean;
  /** For an agent whose hook can rewrite a command. */
  shell?: AgentShell;
  /** The version of the agent that runs this hook, where that can be told. */
  version?(): string | undefined;
  /** Null for an event that is none of ours. It throws on one that it cannot read, which blocks the call. */
  read(message: JsonObject, target: Target): HookEvent | null;
  /** What to print in answer to `message`, if anything. */
  write(reply: Reply, message: JsonObject): object | undefined;
}

/** A script that runs its arguments, in walls or after a last word with the gate. */
export interface Launcher {
  name: string;
  path: string;
  confines: boolean;
}

export interface AgentShell {
  /** The command as it must be written to go through the launcher. One that confines must not run any other way. */
  launch(command: string, launcher: Launcher): string;
  /** The folder in a workspace from which the agent reads its hooks. It is made, so that no command can make it. */
  settingsFolder: string;
  /** How the model asks for a run outside the walls, as the end of a sentence. */
  wayOut: string;
  /** What its shell needs to read inside the walls. */
  files?(): string[];
  /** The variables that its shell has and its hooks do not. */
  variables?: string[];
}

/** A call in the agent's own dialect. */
export interface AgentCall extends ToolCall {
  /** With none, the call is known by its tool and input. */
  id?: string;
}

export interface CallEvent {
  type: "call";
  call: AgentCall;
  /** The id of a call that this one is a step of. The same call under both ids is gated once. */
  partOf?: string;
  /** Where the agent was started. It must not follow the agent's `cd`. */
  workspace: string;
  cwd: string;
  agentFolders?: Files["agentFolders"];
  /** Whether this call can be rewritten to go through a launcher. */
  canLaunch?: boolean;
  /** Whether the agent would put this call to a person itself, if the hook gave no decision. */
  hasOwnPrompts?: boolean;
  /** The dialogs that the agent may open for this call even so, which a person's approval answers too. */
  laterDialogs?: ToolCall[];
  /** Whether a person is there to see the dialog that `ask` opens. */
  asksInTerminal?: boolean;
  /** When no result will follow: what the record says in its place. */
  resultNote?: string;
}

export interface ResultEvent {
  type: "result";
  call: AgentCall;
  partOf?: string;
  isError: boolean;
  output: unknown;
  /** Set for a command that goes on in the background. */
  stillRuns?: boolean;
}

/** The agent's own dialog for a call has opened, and a decision closes it. */
export interface DialogEvent {
  type: "dialog";
  call: ToolCall;
}

/** These calls are over, with what the model was told. Any that had no result did not run. */
export interface OverEvent {
  type: "over";
  calls: (AgentCall & {
    told: string;
    /** Set, though perhaps empty, when the person said No. */
    comment?: string;
  })[];
}

export type HookEvent = { sessionId: string } & (
  CallEvent | ResultEvent | DialogEvent | OverEvent | { type: "prompt"; text: string } | { type: "end" }
);

export interface Reply {
  /** With none, the agent's own prompts apply. */
  decision?: "allow" | "deny" | "ask";
  reason?: string;
  /** Set on an `allow` that a person gave. */
  isApproved?: boolean;
  /** Set on an `allow` of a command that runs inside the walls. */
  isConfined?: boolean;
  /** What to run in place of the call's input, in the agent's dialect. */
  input?: JsonObject;
  /** For the model. */
  advice?: string;
}

export function textField(message: JsonObject, name: string): string {
  const value = message[name];
  if (typeof value !== "string" || !value) throw new Error(`The hook event has no ${name}.`);
  return value;
}

export function objectField(message: JsonObject, name: string): JsonObject {
  const value = message[name];
  if (!isObject(value)) throw new Error(`The hook event has no ${name}.`);
  return value;
}

export function promptIn({ prompt }: JsonObject): { type: "prompt"; text: string } {
  return { type: "prompt", text: typeof prompt === "string" ? prompt : "" };
}

/** It throws if the event is about a call, which silence would let go on ungated. */
export function ignoreUnknown(message: JsonObject): null {
  if ("tool_name" in message)
    throw new Error(`Unknown hook event ${JSON.stringify(message.hook_event_name)}.`);
  return null;
}
