import { claudeCodeFolders } from "../../../policy/paths/agent-folders";
import { CONFINED_PROFILE, type Target } from "../../attach";
import {
  type Adapter,
  type AgentCall,
  type HookEvent,
  ignoreUnknown,
  objectField,
  type OverEvent,
  promptIn,
  type Reply,
  textField,
} from "../../hook/adapter";
import { isObject, type JsonObject } from "../../http";
import { SHELL_PREFIX } from "../../installation";
import { resultText } from "../../result-text";
import { userFolder } from "./folders";
import { claudeCodeShell } from "./shell";

const SKILL_COMMAND_NOTE = "[a skill's command, handed to Claude Code, which does not report how it ends]";

/** The modes in which a hook's `ask` opens a dialog. */
const ASKING_MODES = ["default", "acceptEdits", "plan", "auto", "bypassPermissions"];
const REJECTED = /^The user doesn't want to proceed with this tool use\.(?:.*?the user said:\s*(.*))?/s;

export const claudeCode: Adapter = {
  id: "claude-code",
  title: "Claude Code",
  // The policy took its names from Claude Code.
  dialect: {},
  shell: claudeCodeShell,
  version: () => /^claude-code_([\d-]+)/.exec(process.env.AI_AGENT ?? "")?.[1]?.replaceAll("-", "."),
  read,
  write,
};

function write({ decision, reason, input, advice }: Reply, message: JsonObject): object | undefined {
  const hookEventName = message.hook_event_name;
  if (hookEventName === "PermissionRequest") {
    return { hookSpecificOutput: { hookEventName, decision: { behavior: decision, message: reason } } };
  }
  if (!decision && !input && !advice) return undefined;
  const permission = { permissionDecision: decision, permissionDecisionReason: reason };
  return {
    hookSpecificOutput: { hookEventName, ...permission, updatedInput: input, additionalContext: advice },
  };
}

function read(message: JsonObject, target: Target): HookEvent | null {
  if (isFromAnotherAgent(message)) return null;
  const name = textField(message, "hook_event_name");
  const event = <Rest>(rest: Rest) => ({ sessionId: textField(message, "session_id"), ...rest });
  switch (name) {
    case "PreToolUse":
      return event({
        ...proposed(message),
        // Under the shipped profile a missing prefix stops each command, and does not leave it unconfined.
        canLaunch: hasOurPrefix() || target.profile === CONFINED_PROFILE,
        hasOwnPrompts: true,
        // A subagent's dialog does not show until its hooks are done.
        asksInTerminal:
          process.env.CLAUDE_CODE_SESSION_ATTENDED === "1" &&
          !message.agent_id &&
          ASKING_MODES.includes(String(message.permission_mode)),
      });
    case "PermissionRequest":
      return event({ type: "dialog", call: { tool: String(message.tool_name), input: inputOf(message) } });
    case "PostToolBatch": {
      const calls = Array.isArray(message.tool_calls) ? message.tool_calls.filter(isObject) : [];
      return event({ type: "over", calls: calls.map(over) });
    }
    case "PreSkillShellCommand":
      return event({ ...proposed(message), hasOwnPrompts: true, resultNote: SKILL_COMMAND_NOTE });
    case "PostToolUse":
      return event({
        type: "result",
        call: finished(message),
        isError: false,
        output: message.tool_response,
        stillRuns:
          message.tool_name === "Monitor" ||
          (isObject(message.tool_response) && "backgroundTaskId" in message.tool_response),
      });
    case "PostToolUseFailure":
      return event({ type: "result", call: finished(message), isError: true, output: message.error });
    case "UserPromptSubmit": {
      // Claude Code also submits prompts of its own, which are not what the person asked for.
      const { source = "user" } = message;
      if (source !== "user" && source !== "sdk") return null;
      return event(promptIn(message));
    }
    case "SessionEnd":
      return event({ type: "end" });
    default:
      return name === "PermissionDenied" ? null : ignoreUnknown(message);
  }
}

/** Copilot CLI and Cursor read Claude Code's settings too, and an error here would block each of their calls. */
function isFromAnotherAgent(message: JsonObject): boolean {
  const isCopilots =
    "COPILOT_PROJECT_DIR" in process.env && "timestamp" in message && !("tool_use_id" in message);
  return isCopilots || "cursor_version" in message;
}

function proposed(message: JsonObject) {
  const [tool, id] = [textField(message, "tool_name"), textField(message, "tool_use_id")];
  // A hook starts in the agent's current folder.
  const cwd = "cwd" in message ? textField(message, "cwd") : process.cwd();
  const input = objectField(message, "tool_input");
  const workspace = process.env.CLAUDE_PROJECT_DIR || cwd;
  const agentFolders = claudeCodeFolders({
    configDir: userFolder(),
    transcriptPath: typeof message.transcript_path === "string" ? message.transcript_path : undefined,
    sessionId: textField(message, "session_id"),
  });
  return { type: "call", call: { id, tool, input }, workspace, cwd, agentFolders } as const;
}

function hasOurPrefix(): boolean {
  return process.env.CLAUDE_CODE_SHELL_PREFIX === SHELL_PREFIX;
}

function inputOf({ tool_input }: JsonObject): JsonObject {
  return isObject(tool_input) ? tool_input : {};
}

function finished(message: JsonObject): AgentCall {
  return { id: textField(message, "tool_use_id"), tool: String(message.tool_name), input: inputOf(message) };
}

function over(call: JsonObject): OverEvent["calls"][number] {
  const told = resultText(call.tool_response ?? "");
  const rejection = REJECTED.exec(told);
  return { ...finished(call), told, comment: rejection ? (rejection[1] ?? "") : undefined };
}
