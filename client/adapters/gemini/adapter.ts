import { homedir } from "node:os";
import { posix, resolve } from "node:path";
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
import { isObject, type JsonObject } from "../../http";
import { WAIT_SECONDS } from "../deadline";
import { skillFolders } from "../skills";
import { versionOfPackage } from "../version";
import { SHELL_TOOL, wrappedShell } from "../wrapped-shell";

const EDITING_TOOLS = ["write_file", "replace"];

export const geminiFolder = (): string => resolve(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");

export const gemini: Adapter = {
  id: "gemini",
  title: "Gemini CLI",
  dialect: {
    run_shell_command: SHELL_TOOL,
    read_many_files: { tool: "Grep", derive: asSearch },
    glob: { tool: "Glob", fields: { dir_path: "path" } },
    list_directory: { tool: "Glob", fields: { dir_path: "path" }, derive: () => ({ pattern: "*" }) },
    grep_search: { tool: "Grep", fields: { dir_path: "path", include_pattern: "glob" } },
    web_fetch: { tool: "WebFetch", derive: ({ url, prompt }) => ({ url: url ?? prompt }) },
    ...renamed({
      Read: "read_file",
      Write: "write_file",
      Edit: "replace",
      WebSearch: "google_web_search",
      AskUserQuestion: "ask_user",
      TodoWrite: `write_todos update_topic complete_task tracker_create_task tracker_update_task tracker_get_task
        tracker_list_tasks tracker_add_dependency tracker_visualize`,
      EnterPlanMode: "enter_plan_mode",
      ExitPlanMode: "exit_plan_mode",
      Skill: "activate_skill get_internal_docs",
      Agent: "invoke_agent",
      TaskOutput: "list_background_processes read_background_output",
    }),
  },
  waitSeconds: WAIT_SECONDS,
  shell: wrappedShell(".gemini"),
  version: () => versionOfPackage("gemini", "@google/gemini-cli"),
  read,
  write,
};

function read(message: JsonObject): HookEvent | null {
  const name = textField(message, "hook_event_name");
  const sessionId = textField(message, "session_id");
  switch (name) {
    case "BeforeTool":
      return { sessionId, ...proposed(message) };
    case "AfterTool":
      return { sessionId, ...finished(message) };
    case "BeforeAgent":
      return { sessionId, ...promptIn(message) };
    case "SessionEnd":
      return { type: "end", sessionId };
    default:
      return ignoreUnknown(message);
  }
}

function proposed(message: JsonObject) {
  const call = callIn(message);
  const start = textField(message, "cwd");
  const { dir_path, file_path } = call.input;
  if (!message.mcp_context && [dir_path, file_path].some((path) => /%[\da-f]{2}/i.test(String(path)))) {
    throw new Error(
      "Gemini CLI decodes % in a path, so where this one leads cannot be checked. Write it plainly.",
    );
  }
  const isMoved = call.tool === "run_shell_command" && typeof dir_path === "string";
  const plans = process.env.GEMINI_PLANS_DIR;
  return {
    ...{ type: "call", call, canLaunch: true, hasOwnPrompts: true },
    workspace: process.env.GEMINI_PROJECT_DIR || start,
    cwd: isMoved ? resolve(start, dir_path) : start,
    agentFolders: {
      read: skillFolders(geminiFolder()),
      write: plans ? [plans] : [],
    },
  } satisfies Partial<HookEvent>;
}

function finished(message: JsonObject) {
  const call = callIn(message);
  const { llmContent, error } = objectField(message, "tool_response");
  const parts: unknown[] = [llmContent].flat();
  const text = parts.map((part) => (isObject(part) ? (part.text ?? "[file]") : part)).join("\n");
  const isError = Boolean(error) || (call.tool === "run_shell_command" && /^Exit Code: [1-9]/m.test(text));
  // The result of an edit quotes the file, which may be a secret.
  const output =
    EDITING_TOOLS.includes(call.tool) && !isError ? `Wrote ${String(call.input.file_path)}` : text;
  return { type: "result", call, isError, output, stillRuns: call.input.is_background === true } as const;
}

function callIn(message: JsonObject) {
  const { mcp_context: mcp } = message;
  const tool = isObject(mcp)
    ? `mcp__${textField(mcp, "server_name")}__${textField(mcp, "tool_name")}`
    : textField(message, "tool_name");
  return { tool, input: { ...objectField(message, "tool_input"), ...pinnedPaths(message) } };
}

/** Gemini CLI guesses at what such a path means, and may pick another file. It takes an absolute one as it is. */
function pinnedPaths(message: JsonObject): JsonObject {
  const isGuessed = (path: string) =>
    /^(@|file:)/.test(path) || (message.tool_name === "replace" && !path.startsWith("/"));
  const input = message.mcp_context ? {} : objectField(message, "tool_input");
  return Object.fromEntries(
    ["file_path", "dir_path"].flatMap((field) => {
      const path = input[field];
      return typeof path === "string" && isGuessed(path)
        ? [[field, resolve(textField(message, "cwd"), path)]]
        : [];
    }),
  );
}

/** Reading many files opens no more than a search of the folders that its patterns start from. */
function asSearch({ include }: JsonObject): JsonObject {
  const patterns = [include].flat().map(String);
  const names = patterns.map((pattern) => posix.basename(pattern));
  const path = patterns.map((pattern) => {
    const start = pattern.replace(/[^/]*[*?[{(!].*/s, "");
    // A `..` after a wildcard can lead anywhere.
    return pattern.includes("..", start.length) ? "/" : start || ".";
  });
  const glob = names.every((name) => /^\*\.\w+$/.test(name)) ? names.join(" ") : undefined;
  return { pattern: "", path, glob, no_ignore: true };
}

function write({ decision, reason, input, advice }: Reply, message: JsonObject): object | undefined {
  if (decision === "deny") return { decision, reason };
  if (message.hook_event_name === "AfterTool") return { hookSpecificOutput: { additionalContext: advice } };
  const changes = input ?? pinnedPaths(message);
  const hookSpecificOutput = Object.keys(changes).length > 0 ? { tool_input: changes } : undefined;
  return decision || hookSpecificOutput ? { decision, hookSpecificOutput } : undefined;
}
