import type { Operation, Permission, Rules, ToolGrant, ToolPolicy } from "./types";
import { isSpellingOf, mayBeSameTool } from "./spelling";

export const BUILTIN_TOOLS: readonly string[] = [
  "Read",
  "Edit",
  "Write",
  "Glob",
  "Grep",
  "NotebookEdit",
  "Bash",
  "AskUserQuestion",
  "WebFetch",
  "WebSearch",
];

/** Changes several files at once. Only attached agents have it. */
export const PATCH_TOOL = "ApplyPatch";

export const PUSH_TOOL = "mcp__github__push";
const READING_REPOSITORY_TOOLS = ["mcp__github__list_repositories", "mcp__github__attach_repository"];

export const REPOSITORY_TOOLS: readonly string[] = [
  PUSH_TOOL,
  "mcp__github__create_pull_request",
  "mcp__github__update_pull_request",
  "mcp__github__comment_pull_request",
  ...READING_REPOSITORY_TOOLS,
];

export const DEFAULT_TOOL_POLICY: ToolPolicy = { default: { builtin: "allow", mcp: "ask" }, perTool: {} };

/** The rules of an attached session with every tool and no release, with any of them replaced. */
export function defaultRules(changes: Partial<Rules> = {}): Rules {
  return {
    stop: null,
    tools: {
      builtin: [...BUILTIN_TOOLS],
      named: null,
      servers: null,
      forbidden: [],
      reachableServers: null,
      repositoryTools: false,
    },
    toolPolicy: DEFAULT_TOOL_POLICY,
    mode: "default",
    sandboxed: false,
    writes: "ask",
    declared: null,
    push: { policy: "allow", approveBeforePush: true, approvals: 1 },
    house: { allow: [], ask: [] },
    remembered: false,
    ...changes,
  };
}

/** What sort of thing a tool does. `other` is an MCP server's tool, or a function of the user's own agent. */
export type ToolKind = "shell" | "read" | "write" | "web" | "question" | "subagent" | "steering" | "other";

/** The tools that the policy knows. An agent's adapter gives its own tools these names. */
const TOOLS_BY_KIND: [ToolKind, string][] = [
  ["shell", "Bash Monitor"],
  ["read", "Read Glob Grep"],
  ["write", `Edit Write NotebookEdit ${PATCH_TOOL}`],
  ["web", "WebFetch WebSearch"],
  ["question", "AskUserQuestion"],
  ["subagent", "Agent Task"],
  ["steering", "TodoWrite TodoRead TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop"],
  ["steering", "EnterPlanMode ExitPlanMode Skill ToolSearch ListAgents"],
];
const KINDS = new Map(TOOLS_BY_KIND.flatMap(([kind, tools]) => tools.split(" ").map((tool) => [tool, kind])));

export function kindOf(tool: string): ToolKind {
  return KINDS.get(tool) ?? "other";
}

/** Whether the tool changes nothing but what the agent does next. */
function onlySteers(tool: string): boolean {
  return ["question", "subagent", "steering"].includes(kindOf(tool));
}

export function isBuiltinTool(tool: string): boolean {
  return BUILTIN_TOOLS.includes(tool);
}

/** Whatever a profile, an agent card or a team rule says of `Bash` holds for every shell tool, and of `Edit` for a patch. */
export function countsAs(tool: string): string {
  if (tool === PATCH_TOOL) return "Edit";
  return kindOf(tool) === "shell" ? "Bash" : tool;
}

export function parseMcpTool(tool: string): { server: string; name: string } | null {
  const [, server, name] = /^mcp__(.+?)__(.+)$/s.exec(tool) ?? [];
  return server && name ? { server, name } : null;
}

export function hasTool(tool: string, grant: ToolGrant): boolean {
  const judgedAs = countsAs(tool);
  if (grant.forbidden.some((name) => name === judgedAs || mayBeSameTool(name, tool))) return false;
  if (isBuiltinTool(judgedAs)) return grant.builtin.includes(judgedAs);
  const server = parseMcpTool(tool)?.server;
  return exists(tool, server, grant) && cardLeaves(tool, server, grant);
}

function exists(tool: string, server: string | undefined, grant: ToolGrant): boolean {
  if (grant.reachableServers === null) return true;
  if (REPOSITORY_TOOLS.includes(tool)) return grant.repositoryTools;
  return server === undefined ? onlySteers(tool) : grant.reachableServers.includes(server);
}

function cardLeaves(tool: string, server: string | undefined, { named, servers }: ToolGrant): boolean {
  if (server !== undefined && servers !== null) return servers.some((name) => isSpellingOf(server, name));
  return named === null || named.some((name) => isSpellingOf(tool, name));
}

/** An attached agent may bring a `github` server of its own, whose tools are not the platform's. */
export function isRepositoryTool(tool: string, grant: ToolGrant): boolean {
  return grant.repositoryTools && REPOSITORY_TOOLS.includes(tool);
}

/** What the card says of this very tool, or of the built-in tools that it belongs to. */
export function namedPermission(tool: string, policy: ToolPolicy): Permission | null {
  const judgedAs = countsAs(tool);
  const own = perTool(tool, policy);
  if (!isBuiltinTool(judgedAs)) return own;
  const builtin = perTool(judgedAs, policy) ?? policy.default.builtin;
  return builtin === "deny" || own === null || own === "allow" ? builtin : own;
}

export function cardPermission(tool: string, policy: ToolPolicy): Permission {
  return namedPermission(tool, policy) ?? policy.default.mcp;
}

/** The strictest of what the card says under any of the tool's spellings. */
function perTool(tool: string, policy: ToolPolicy): Permission | null {
  const said = Object.entries(policy.perTool)
    .filter(([name, permission]) => (permission === "allow" ? isSpellingOf : mayBeSameTool)(tool, name))
    .map(([, permission]) => permission);
  return (["deny", "ask", "allow"] as const).find((permission) => said.includes(permission)) ?? null;
}

/** What a tool is known to do whatever its input. A declaration never speaks for a built-in tool. */
export function operationOf(tool: string, rules: Rules): Operation | null {
  if (isRepositoryTool(tool, rules.tools)) return READING_REPOSITORY_TOOLS.includes(tool) ? "read" : "update";
  if (isBuiltinTool(countsAs(tool))) return onlySteers(tool) ? "read" : null;
  return rules.declared?.operation ?? (onlySteers(tool) ? "read" : null);
}

/** Whether the model should be told of a tool: not when every call to it would be denied. */
export function isOffered(tool: string, rules: Rules): boolean {
  if (!hasTool(tool, rules.tools) || cardPermission(tool, rules.toolPolicy) === "deny") return false;
  if (rules.writes !== "read_only") return true;
  if (isBuiltinTool(countsAs(tool))) return kindOf(tool) !== "write";
  return operationOf(tool, rules) === "read";
}

export function noSuchToolMessage(tool: string): string {
  return (
    `<tool_use_error>Error: No such tool available: ${tool}. ` +
    `${tool} is disabled for this session, in subagents as well as here.</tool_use_error>`
  );
}

/** Claude Code reads a flag loosely, so any value but a plain no counts. */
export function isFlagSet(value: unknown): boolean {
  return ![undefined, null, false, "false"].some((no) => no === value);
}
