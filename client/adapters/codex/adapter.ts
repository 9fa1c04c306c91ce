import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { CONFINED_PROFILE, type Target } from "../../attach";
import {
  type Adapter,
  type HookEvent,
  ignoreUnknown,
  objectField,
  promptIn,
  type Reply,
  textField,
} from "../../hook/adapter";
import { renamed } from "../../hook/dialect";
import type { JsonObject } from "../../http";
import { WAIT_SECONDS } from "../deadline";
import { skillFolders } from "../skills";
import { versionOfPackage } from "../version";
import { SHELL_TOOL, wrappedShell } from "../wrapped-shell";

export const codexHome = (): string => resolve(process.env.CODEX_HOME || join(homedir(), ".codex"));

export const codex: Adapter = {
  id: "codex",
  title: "Codex",
  dialect: {
    Bash: SHELL_TOOL,
    apply_patch: { tool: "ApplyPatch", fields: { command: "patch" } },
    view_image: { tool: "Read", fields: { path: "file_path" } },
    ...renamed({
      TodoWrite: "update_plan get_goal update_goal",
      AskUserQuestion: "request_user_input",
      Agent: "spawn_agent resume_agent followup_task send_input send_message",
      TaskOutput: "wait_agent list_agents list_agent_models",
      TaskStop: "close_agent interrupt_agent",
      ToolSearch: "tool_search list_mcp_resources list_mcp_resource_templates",
    }),
  },
  waitSeconds: WAIT_SECONDS,
  shell: wrappedShell(".codex"),
  version: () => versionOfPackage("codex", "@openai/codex"),
  read,
  write,
};

function read(message: JsonObject, target: Target): HookEvent | null {
  const name = textField(message, "hook_event_name");
  const sessionId = textField(message, "session_id");
  const partOf = typeof message.parent_tool_use_id === "string" ? message.parent_tool_use_id : undefined;
  switch (name) {
    case "PreToolUse":
      return {
        ...{ type: "call", sessionId, partOf, call: identified(message) },
        // The message's folder is the command's own. The hook starts in the session's.
        workspace: process.cwd(),
        cwd: textField(message, "cwd"),
        agentFolders: { read: skillFolders(codexHome()), write: [] },
        // The walls cannot be put up inside Codex's own sandbox, and a hook cannot tell whether that is on.
        canLaunch: target.profile === CONFINED_PROFILE,
        hasOwnPrompts: true,
        laterDialogs: [callIn(message)],
      };
    case "PermissionRequest":
      return { type: "dialog", sessionId, call: callIn(message) };
    case "PostToolUse":
      // It does not tell of a command's exit code.
      return {
        type: "result",
        sessionId,
        partOf,
        call: identified(message),
        isError: false,
        output: message.tool_response,
      };
    case "UserPromptSubmit":
      return { sessionId, ...promptIn(message) };
    case "SessionEnd":
      return { type: "end", sessionId };
    default:
      return ignoreUnknown(message);
  }
}

function callIn(message: JsonObject) {
  const [tool, input] = [textField(message, "tool_name"), objectField(message, "tool_input")];
  const patch = tool === "Bash" ? patchIn(String(input.command)) : undefined;
  return patch === undefined ? { tool, input } : { tool: "apply_patch", input: { command: patch } };
}

/** Codex applies the patch of such a command itself, and hands it to the hook once more. */
function patchIn(command: string): string | undefined {
  const [first = "", ...lines] = command.trim().split("\n");
  const delimiter = /^apply_?patch *<< *(['"])(\w+)\1$/.exec(first)?.[2];
  const isWhole =
    delimiter !== undefined && lines.length > 1 && lines.indexOf(delimiter) === lines.length - 1;
  return isWhole ? lines.slice(0, -1).join("\n").trim() : undefined;
}

function identified(message: JsonObject) {
  return { id: textField(message, "tool_use_id"), ...callIn(message) };
}

/** Codex runs the call when it meets a field or a value that it does not expect, a bare `allow` among them. */
function write({ decision, reason, input, advice }: Reply, message: JsonObject): object | undefined {
  const said = (fields: object) => ({
    hookSpecificOutput: { hookEventName: message.hook_event_name, ...fields },
  });
  if (message.hook_event_name === "PermissionRequest") return said({ decision: { behavior: decision } });
  if (decision === "deny") return said({ permissionDecision: "deny", permissionDecisionReason: reason });
  if (input) return said({ permissionDecision: "allow", updatedInput: input, additionalContext: advice });
  return advice ? said({ additionalContext: advice }) : undefined;
}
