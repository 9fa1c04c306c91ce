import type { Operation, Permission, Rules, ToolGrant, ToolPolicy } from "./rules";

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

const READING_REPOSITORY_TOOLS = ["mcp__github__list_repositories", "mcp__github__attach_repository"];

export const REPOSITORY_TOOLS: readonly string[] = [
  "mcp__github__push",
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

const WRITING_BUILTIN_TOOLS = ["Edit", "Write", "NotebookEdit"];
const SUBAGENT_TOOLS = ["Agent", "Task"];

/** Tools that only steer the agent: questions, and Claude Code's to-do, plan, skill and subagent tools. */
const STEERING_TOOLS = new Set([
  "AskUserQuestion",
  "TodoWrite",
  "TodoRead",
  "TaskCreate",
  "TaskGet",
  "TaskList",
  "TaskUpdate",
  "EnterPlanMode",
  "ExitPlanMode",
  "Skill",
  "ToolSearch",
  ...SUBAGENT_TOOLS,
  "TaskOutput",
  "TaskStop",
  "ListAgents",
]);

export function isBuiltinTool(tool: string): boolean {
  return BUILTIN_TOOLS.includes(tool);
}

/** Claude Code's `Monitor` runs a shell command too, so whatever holds for `Bash` holds for it. */
export function countsAs(tool: string): string {
  return tool === "Monitor" ? "Bash" : tool;
}

export function startsSubagent(tool: string): boolean {
  return SUBAGENT_TOOLS.includes(tool);
}

export function parseMcpTool(tool: string): { server: string; name: string } | null {
  const [, server, name] = /^mcp__(.+?)__(.+)$/s.exec(tool) ?? [];
  return server && name ? { server, name } : null;
}

export function hasTool(tool: string, grant: ToolGrant): boolean {
  const judgedAs = countsAs(tool);
  if (grant.forbidden.includes(tool) || grant.forbidden.includes(judgedAs)) return false;
  if (isBuiltinTool(judgedAs)) return grant.builtin.includes(judgedAs);
  const server = parseMcpTool(tool)?.server;
  return exists(tool, server, grant) && cardLeaves(tool, server, grant);
}

function exists(tool: string, server: string | undefined, grant: ToolGrant): boolean {
  if (grant.reachableServers === null) return true;
  if (REPOSITORY_TOOLS.includes(tool)) return grant.repositoryTools;
  return server === undefined ? STEERING_TOOLS.has(tool) : grant.reachableServers.includes(server);
}

function cardLeaves(tool: string, server: string | undefined, { named, servers }: ToolGrant): boolean {
  if (server !== undefined && servers !== null) return servers.includes(server);
  return named === null || named.includes(tool);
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

function perTool(tool: string, policy: ToolPolicy): Permission | null {
  return Object.hasOwn(policy.perTool, tool) ? (policy.perTool[tool] ?? null) : null;
}

/** What a tool is known to do whatever its input. A declaration never speaks for a built-in tool. */
export function operationOf(tool: string, rules: Rules): Operation | null {
  if (isRepositoryTool(tool, rules.tools)) return READING_REPOSITORY_TOOLS.includes(tool) ? "read" : "update";
  if (isBuiltinTool(countsAs(tool))) return STEERING_TOOLS.has(tool) ? "read" : null;
  return rules.declared?.operation ?? (STEERING_TOOLS.has(tool) ? "read" : null);
}

/** Whether the model should be told of a tool: not when every call to it would be denied. */
export function isOffered(tool: string, rules: Rules): boolean {
  if (!hasTool(tool, rules.tools) || cardPermission(tool, rules.toolPolicy) === "deny") return false;
  if (rules.writes !== "read_only") return true;
  if (isBuiltinTool(countsAs(tool))) return !WRITING_BUILTIN_TOOLS.includes(tool);
  return operationOf(tool, rules) === "read";
}

export function noSuchToolMessage(tool: string): string {
  return (
    `<tool_use_error>Error: No such tool available: ${tool}. ` +
    `${tool} is disabled for this session, in subagents as well as here.</tool_use_error>`
  );
}
