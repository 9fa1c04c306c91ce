import { basename } from "node:path";
import { attach, describeTarget, type Target } from "../attach";
import { findCredentials, type Credentials } from "../credentials";
import { GateClient } from "../gate";
import { refusalText } from "../gate-answer";
import { dropPass, leavePass } from "../hook-pass";
import { isObject, isUnauthorized, messageOf, type JsonObject } from "../http";
import { configFolder } from "../private-files";
import { resultText } from "../result-text";
import { SessionFiles } from "./session-files";

const REPORT_PATIENCE_MS = 15_000;
const MAX_PROMPT_CHARS = 8_000;
const STOP_HERE = "Stop here: no call runs until the user sends a new message.";
const SKILL_COMMAND_NOTE = "[a skill's command, handed to Claude Code, which does not report how it ends]";

interface Context {
  event: JsonObject;
  target: Target;
  credentials: Credentials;
  externalId: string;
  files: SessionFiles;
  signal: AbortSignal;
}

const handlers = {
  PreToolUse: gateCall,
  PreSkillShellCommand: gateCall,
  PostToolUse: reportResult,
  PostToolUseFailure: reportResult,
  UserPromptSubmit: notePrompt,
  SessionEnd: endSession,
};

export const HOOK_EVENTS = Object.keys(handlers) as (keyof typeof handlers)[];

/** The events that come before something runs. */
export const GATING_EVENTS = HOOK_EVENTS.filter((name) => handlers[name] === gateCall);

/** These name a call too, but only one that has met the gate already. */
const AFTER_THE_GATE = ["PermissionRequest", "PermissionDenied"];

/** Acts on one hook event, and returns what to print for Claude Code, if anything. */
export async function handleEvent(event: JsonObject, target: Target, signal: AbortSignal): Promise<unknown> {
  const givenName = field(event, "hook_event_name");
  const name = HOOK_EVENTS.find((known) => known === givenName);
  if (!name) {
    if (!("tool_name" in event) || AFTER_THE_GATE.includes(givenName)) return undefined;
    // Silence would let the call go on ungated.
    throw new Error(`Unknown hook event ${JSON.stringify(givenName)}.`);
  }
  const credentials = findCredentials();
  const externalId = `claude-code ${field(event, "session_id")} ${describeTarget(target)}`;
  const files = new SessionFiles(credentials.url, credentials.key, externalId);
  return handlers[name]({ event, target, credentials, externalId, files, signal });
}

function field(event: JsonObject, name: string): string {
  const value = event[name];
  if (typeof value !== "string" || !value) throw new Error(`The hook event has no ${name}.`);
  return value;
}

async function gateCall(context: Context): Promise<object> {
  const { event, target, credentials, files, signal } = context;
  const { url } = credentials;
  const [tool, toolUseId, cwd] = [
    field(event, "tool_name"),
    field(event, "tool_use_id"),
    field(event, "cwd"),
  ];
  const input = event.tool_input;
  if (!isObject(input)) throw new Error("The hook event has no tool_input.");

  // The other events have no need of the policy and its shell parser.
  const { inspect, localFiles, parseMcpTool, readsSecret } = await import("../../policy");
  // `cwd` follows the agent's `cd`; the workspace must not.
  const workspace = process.env.CLAUDE_PROJECT_DIR || cwd;
  let secret = false;
  const inspectNow = () => {
    const effects = inspect(
      { tool, input },
      localFiles({ workspace, cwd, privateFolders: [configFolder()] }),
    );
    secret = readsSecret(effects);
    return effects;
  };

  const token = files.token() ?? (await attachSession(context, workspace));
  const call = { callId: toolUseId, tool, input, inspect: inspectNow, userRequest: files.prompt() };
  const gate = new GateClient({ url, token });
  const decision = await gate.ask(call, { signal }).catch((error: unknown) => {
    throw isUnauthorized(error) ? new Error(`${messageOf(error)} ${STOP_HERE}`) : error;
  });
  if (!decision.run) return permission(event, "deny", refusalText(decision));

  const { attempt } = decision;
  // No event follows a skill's command, so each one would otherwise end as `unknown`.
  if (event.hook_event_name === "PreSkillShellCommand") {
    await gate.report(toolUseId, attempt, { isError: false, content: SKILL_COMMAND_NOTE }, { signal });
  } else {
    files.saveCall(toolUseId, { token, attempt, readsSecret: secret });
  }
  if (parseMcpTool(tool)) leavePass({ url, toolUseId, tool, input }, target);
  // The reason of a call that asked says why it asked, and not why it runs.
  const { requestId, reason } = decision.answer;
  return permission(event, "allow", `Countersign: ${requestId ? "Its request was approved." : reason}`);
}

async function attachSession({ credentials, target, externalId, files }: Context, workspace: string) {
  const title = `Claude Code in ${basename(workspace)}`;
  const { token } = await attach({ ...credentials, ...target, externalId, title });
  files.saveToken(token);
  return token;
}

function permission(event: JsonObject, decision: "allow" | "deny", reason: string): object {
  return {
    hookSpecificOutput: {
      hookEventName: event.hook_event_name,
      permissionDecision: decision,
      permissionDecisionReason: reason,
    },
  };
}

async function reportResult({ event, credentials: { url }, files }: Context): Promise<void> {
  const toolUseId = field(event, "tool_use_id");
  const call = files.takeCall(toolUseId);
  if (!call) {
    // The call never started, so its hook was stopped before it could withdraw the request.
    const token = files.lastToken();
    if (token) await new GateClient({ url, token }).withdraw(toolUseId);
    return;
  }
  dropPass(url, toolUseId);
  const isError = event.hook_event_name === "PostToolUseFailure";
  const content = call.readsSecret ? "" : resultText(isError ? event.error : event.tool_response);
  const gate = new GateClient({ url, token: call.token, retryMs: REPORT_PATIENCE_MS });
  await gate.report(toolUseId, call.attempt, { isError, content }).catch((error: unknown) => {
    throw new Error(
      `The call ran, so do not repeat it, but its result was not recorded. ${messageOf(error)}`,
    );
  });
}

function notePrompt({ event, files }: Context): void {
  // Claude Code also submits prompts of its own, which are not what the person asked for.
  const { source = "user", prompt } = event;
  if (source !== "user" && source !== "sdk") return;
  files.savePrompt(typeof prompt === "string" ? prompt.slice(0, MAX_PROMPT_CHARS) : "");
}

async function endSession({ credentials: { url }, files }: Context): Promise<void> {
  const token = files.lastToken();
  files.remove();
  if (!token) return;
  await new GateClient({ url, token }).end().catch((error: unknown) => {
    if (!isUnauthorized(error)) throw error;
  });
}
