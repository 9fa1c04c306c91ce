import { type Adapter, type AgentCall, type HookEvent, textField } from "../../hook/adapter";
import { isObject, type JsonObject } from "../../http";

const SKILL_COMMAND_NOTE = "[a skill's command, handed to Claude Code, which does not report how it ends]";

/** These name a call too, but only one that has met the gate already. */
const AFTER_THE_GATE = ["PermissionRequest", "PermissionDenied"];

export const claudeCode: Adapter = {
  id: "claude-code",
  title: "Claude Code",
  // The policy took its names from Claude Code.
  dialect: {},
  read,
  write: ({ decision, reason }, message) => ({
    hookSpecificOutput: {
      hookEventName: message.hook_event_name,
      permissionDecision: decision,
      permissionDecisionReason: reason,
    },
  }),
};

function read(message: JsonObject): HookEvent | null {
  const name = textField(message, "hook_event_name");
  const event = <Rest>(rest: Rest) => ({ sessionId: textField(message, "session_id"), ...rest });
  switch (name) {
    case "PreToolUse":
      return event(proposed(message));
    case "PreSkillShellCommand":
      return event({ ...proposed(message), resultNote: SKILL_COMMAND_NOTE });
    case "PostToolUse":
      return event({
        type: "result",
        call: finished(message),
        isError: false,
        output: message.tool_response,
      });
    case "PostToolUseFailure":
      return event({ type: "result", call: finished(message), isError: true, output: message.error });
    case "UserPromptSubmit": {
      // Claude Code also submits prompts of its own, which are not what the person asked for.
      const { source = "user", prompt } = message;
      if (source !== "user" && source !== "sdk") return null;
      return event({ type: "prompt", text: typeof prompt === "string" ? prompt : "" });
    }
    case "SessionEnd":
      return event({ type: "end" });
    default:
      if (!("tool_name" in message) || AFTER_THE_GATE.includes(name)) return null;
      // Silence would let the call go on ungated.
      throw new Error(`Unknown hook event ${JSON.stringify(name)}.`);
  }
}

function proposed(message: JsonObject) {
  const [tool, id] = [textField(message, "tool_name"), textField(message, "tool_use_id")];
  // A hook starts in the agent's current folder.
  const cwd = "cwd" in message ? textField(message, "cwd") : process.cwd();
  const input = message.tool_input;
  if (!isObject(input)) throw new Error("The hook event has no tool_input.");
  const workspace = process.env.CLAUDE_PROJECT_DIR || cwd;
  return { type: "call", call: { id, tool, input }, workspace, cwd } as const;
}

function finished(message: JsonObject): AgentCall {
  const { tool_name, tool_input } = message;
  const input = isObject(tool_input) ? tool_input : {};
  return { id: textField(message, "tool_use_id"), tool: String(tool_name), input };
}
