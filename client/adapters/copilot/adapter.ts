import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { ToolCall } from "../../../policy";
import { filesInPatch } from "../../../policy/patch";
import { type Adapter, type HookEvent, type Reply, textField } from "../../hook/adapter";
import { type Dialect, renamed } from "../../hook/dialect";
import { isObject, type JsonObject, parseJson } from "../../http";
import { readIfPresent } from "../../private-files";
import { WAIT_SECONDS } from "../deadline";
import { skillFolders } from "../skills";
import { SHELL_TOOL, wrappedShell } from "../wrapped-shell";

export const copilotHome = (): string => resolve(process.env.COPILOT_HOME || join(homedir(), ".copilot"));

const searching = (tool: string): Dialect[string] => ({
  tool,
  fields: { paths: "path" },
  derive: ({ paths, path }) => ({ path: path && paths ? [paths, path].flat() : (paths ?? path) }),
});

export const copilot: Adapter = {
  id: "copilot",
  title: "Copilot CLI",
  dialect: {
    bash: SHELL_TOOL,
    view: { tool: "Read", fields: { path: "file_path" } },
    create: { tool: "Write", fields: { path: "file_path", file_text: "content" } },
    edit: { tool: "Edit", fields: { path: "file_path", old_str: "old_string", new_str: "new_string" } },
    apply_patch: { tool: "ApplyPatch", fields: { input: "patch" } },
    grep: searching("Grep"),
    rg: searching("Grep"),
    glob: searching("Glob"),
    ...renamed({
      WebFetch: "web_fetch",
      WebSearch: "web_search",
      AskUserQuestion: "ask_user",
      // Its to-do list is a table in a database of the session's own.
      TodoWrite: "sql update_todo report_intent task_complete",
      ExitPlanMode: "exit_plan_mode",
      Skill: "skill fetch_copilot_cli_documentation",
      ToolSearch: "tool_search_tool",
      Agent: "task write_agent",
      TaskOutput: "read_bash list_bash read_agent list_agents",
      TaskStop: "stop_bash",
    }),
  },
  waitSeconds: WAIT_SECONDS,
  hidesFailures: true,
  shell: wrappedShell(".github/hooks"),
  version: () => process.env.COPILOT_CLI_BINARY_VERSION,
  read,
  write,
};

/** Few of its messages name their event, so the rest are known by their fields. */
function read(message: JsonObject): HookEvent {
  const sessionId = textField(message, "sessionId");
  if (message.hookName === "permissionRequest") {
    const tool = textField(message, "toolName").replace(/^([^/]+)\//, "mcp__$1__");
    return {
      type: "dialog",
      sessionId,
      call: { tool, input: isObject(message.toolInput) ? message.toolInput : {} },
    };
  }
  if (!("toolName" in message)) {
    if (typeof message.prompt === "string") return { type: "prompt", sessionId, text: message.prompt };
    if ("reason" in message) return { type: "end", sessionId };
  }
  const cwd = textField(message, "cwd");
  const workspace = process.env.COPILOT_PROJECT_DIR || cwd;
  const call = { tool: toolName(textField(message, "toolName"), workspace), input: inputIn(message) };
  const { toolResult, error } = message;
  if (error !== undefined) return { type: "result", sessionId, call, isError: true, output: error };
  if (isObject(toolResult)) {
    const output = String(toolResult.textResultForLlm);
    const exitCode = call.tool === "bash" ? /exit code (\d+)>\s*$/.exec(output)?.[1] : "0";
    const isError = toolResult.resultType !== "success" || Number(exitCode) > 0;
    return { type: "result", sessionId, call, isError, output, stillRuns: exitCode === undefined };
  }
  const own = /^[\w-]+$/.test(sessionId) ? ["plan.md", "files"] : [];
  const agentFolders = {
    read: skillFolders(copilotHome()),
    write: own.map((name) => join(copilotHome(), "session-state", sessionId, name)),
  };
  return {
    type: "call",
    sessionId,
    call,
    workspace,
    cwd,
    agentFolders,
    laterDialogs: dialogsFor(call, cwd),
    canLaunch: true,
    hasOwnPrompts: true,
  };
}

/** It asks about an MCP call, and about each file that is to change, whatever `preToolUse` said. */
function dialogsFor({ tool, input }: ToolCall, cwd: string): ToolCall[] {
  const editing = (path: unknown) => ({
    tool: "edit",
    input: { file_path: resolve(cwd, String(path).trim()) },
  });
  if (tool === "apply_patch") return filesInPatch(String(input.input)).map(({ path }) => editing(path));
  return [tool === "create" || tool === "edit" ? editing(input.path) : { tool, input }];
}

function inputIn({ toolName, toolArgs }: JsonObject): JsonObject {
  const input = typeof toolArgs === "string" ? parseJson(toolArgs) : toolArgs;
  if (isObject(input)) return input;
  if (toolName === "apply_patch" && typeof toolArgs === "string") return { input: input ?? toolArgs };
  throw new Error("The hook event has no toolArgs.");
}

/** An MCP tool is called `SERVER-TOOL`, and either half may have hyphens. None of Copilot's own has one. */
function toolName(name: string, workspace: string): string {
  if (!name.includes("-")) return name;
  const files = [
    join(copilotHome(), "mcp-config.json"),
    join(workspace, ".mcp.json"),
    join(workspace, ".github/mcp.json"),
  ];
  const servers = files.flatMap((file) => {
    const settings = parseJson(readIfPresent(file) ?? "");
    return isObject(settings) ? Object.keys(settings.mcpServers ?? settings) : [];
  });
  const [server = name.slice(0, name.lastIndexOf("-"))] = servers
    .filter((each) => name.startsWith(`${each}-`))
    .sort((left, right) => right.length - left.length);
  return `mcp__${server}__${name.slice(server.length + 1)}`;
}

/** On a command, its `allow` skips the person's own deny rules with its prompt, so a call that is only in range gets none. */
function write(
  { decision, reason, input, advice, isApproved, isConfined }: Reply,
  message: JsonObject,
): object | undefined {
  if (message.hookName === "permissionRequest") return { behavior: decision };
  if (decision === "deny") return { permissionDecision: "deny", permissionDecisionReason: reason };
  const permissionDecision = isApproved || isConfined ? decision : undefined;
  if (!permissionDecision && !input && !advice) return undefined;
  return { permissionDecision, modifiedArgs: input, additionalContext: advice };
}
