// What a workspace's rules say of one call. It is plain JSON, so `decide` needs neither CEL nor YAML.
import type { Permission } from "../types";

/** How many different tools a session is known to have used. With this many, `session.tools` is an error. */
export const MAX_SESSION_TOOLS = 1000;

export interface TeamFolders {
  read: string[];
  write: string[];
}

export interface TeamRules {
  /** In the order of their ids. */
  matches: RuleMatch[];
  folders?: TeamFolders;
  /** Set when the session has a release, whose push policy no rule lifts. */
  hasRelease?: true;
}

export interface RuleMatch {
  id: string;
  then: Permission;
  reason: string;
  /** The parts of a shell call that an `allow` covers, or the one that another rule is about, by their index. */
  parts?: number[];
  approvers?: (Group & { count: number })[];
  escalate?: Escalation;
  expiresSeconds?: number;
  unconfined?: true;
  watch?: true;
}

/** With neither field, whoever may answer the session's requests. */
export interface Group {
  team?: string;
  role?: "admin";
}

export interface Escalation {
  afterSeconds: number;
  team: string;
}

/** What one person fills. */
export interface ApproverPlace extends Group {
  /** Someone else may fill it once all of these are due, if they are in each one's team. Empty when no one may. */
  standIn: Escalation[];
}

/** What the team's `ask` rules demand of a request. */
export interface TeamQuestion {
  rules: string[];
  places: ApproverPlace[];
  escalations: Escalation[];
  expiresSeconds?: number;
}

export function isSameTeam(left: string | undefined, right: string | undefined): boolean {
  return left?.toLowerCase() === right?.toLowerCase();
}
