import type { TeamQuestion, TeamRules } from "./team-rules/types";

export const PERMISSION_MODES = [
  "plan",
  "default",
  "acceptEdits",
  "auto",
  "bypassPermissions",
  "dontAsk",
] as const;
export type PermissionMode = (typeof PERMISSION_MODES)[number];

export type Permission = "allow" | "ask" | "deny";
export type Operation = "read" | "create" | "update" | "delete";
export type WritePolicy = "ask" | "auto_approve" | "read_only";

/** Which tools a session has. */
export interface ToolGrant {
  /** The built-in tools that its profile and card leave. */
  builtin: string[];
  /** The card's `capabilities.tools`; null leaves every tool that is not built in. */
  named: string[] | null;
  /** The servers in the card's `capabilities.mcp`; null leaves every server. */
  servers: string[] | null;
  forbidden: string[];
  /** The MCP servers that a hosted session can reach; null for an attached one, which brings its own. */
  reachableServers: string[] | null;
  /** Whether the platform's repository tools exist. They never do in an attached session. */
  repositoryTools: boolean;
}

export interface ToolPolicy {
  default: { builtin: Permission; mcp: Permission };
  perTool: Record<string, Permission>;
}

export interface PushRules {
  policy: Permission;
  approveBeforePush: boolean;
  /** How many different people must approve a push. */
  approvals: number;
}

/** Commands, by their leading words, that a profile brings into range or makes always ask. */
export interface HouseCommands {
  allow: string[];
  ask: string[];
}

/** Why nothing at all may run. */
export type Stop =
  "session_ended" | "agent_archived" | "profile_blocked" | "agent_halted" | "workspace_halted";

/** Everything but the call that a verdict depends on. It is plain JSON, and is stored for replay. */
export interface Rules {
  stop: Stop | null;
  tools: ToolGrant;
  toolPolicy: ToolPolicy;
  mode: PermissionMode;
  /** Whether commands run with no network and no credentials. */
  sandboxed: boolean;
  /** Set when the session's profile confines commands, and this call's client says that it will. */
  confined?: boolean;
  /** Set when the session's profile only watches, and this call's agent has prompts of its own. */
  watching?: boolean;
  writes: WritePolicy;
  /** What the workspace has declared about this call's tool. */
  declared: { operation: Operation; approvals: number } | null;
  push: PushRules;
  house: HouseCommands;
  /** What the workspace's own rules say of this call, where it has any. */
  team?: TeamRules;
  /** Whether someone allowed this same call for the rest of the session. */
  remembered: boolean;
  /** Set when the call's turn was interrupted before the call arrived. */
  interrupted?: true;
  /** Set when a person or key asks and no model does, so that the agent card's lists of tools do not apply. */
  byPerson?: true;
  /** Set when the agent's questions are put to people through the gate, as in a hosted session. */
  relaysQuestions?: true;
  /** What the server found wrong with the input of one of its own tools. */
  inputFault?: { rule: "invalid_input" | "outside_own_work"; reason: string };
  /** The classifier's answer, once it has been asked. */
  classification?: Classification;
}

export interface Classification {
  verdict: "allow" | "deny";
  rule: "classifier" | "classifier_unavailable";
  reason: string;
}

export interface Decision {
  /** `classify` arises only in `auto` mode, and hands the call to the classifier. */
  verdict: Permission | "classify";
  /** A stable id for the rule that decided. */
  rule: string;
  reason: string;
  /** Where in a shell command the part at fault lies, in UTF-16 code units. */
  span?: { start: number; end: number };
  /** How many different people must approve, when it asks. */
  approvals: number;
  /** Whether the workspace's `auto_approve` policy may answer it. */
  autoApprovable: boolean;
  /** Whether whoever answers may allow it for the rest of the session. */
  rememberable: boolean;
  /** For a command of a confined session: whether it runs inside the walls, once it is allowed or approved. */
  confined?: boolean;
  /** Set when a watching session lets through what `rule` would have asked. */
  wouldAsk?: true;
  /** Set when a team's rule asks. */
  team?: TeamQuestion;
  /** The ids of the team's watched rules that would have changed this verdict. */
  watched?: string[];
}

export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
}
