import {
  declarationFor,
  inspectedCall,
  type Operation,
  type Rules,
  type Stop,
  type WritePolicy,
} from "../../../policy";
import { type CallContext, rulesMet, type RuleSet, teamRulesFor } from "../../../policy/team-rules";
import { notFound } from "../../../schema";
import { lookup, sql, type Transaction } from "../../../store";
import { type Declaration, declarationsLike, whyUnrunnable } from "../../agents";
import { hasEnded, type LockedRow } from "../../sessions";
import { loadRuleSet, revisionInForce } from "../team-rules/revision";
import { contextOf, personFacts } from "../team-rules/rule-facts";
import type { Call } from "./call";

/** What a verdict needs beyond the session's own row. It is read after the locks, so it is current. */
export interface Facts {
  now: Date;
  stop: Stop | null;
  writes: WritePolicy;
  countdownSeconds: number;
  /** How long a request waits for its answer, and then an approval for its start. */
  ttlSeconds: number;
  operation: Operation | null;
  approvals: number | null;
  summaryTemplate: string | null;
  linkPath: string | null;
  /** Of the running turn. Null in an attached session. */
  interrupted: boolean | null;
  revision: number;
  ruleSet: RuleSet | null;
  agentSlug: string;
  /** The person or agent key that sent the running turn, or else started the session. */
  requesterId: string;
  /** Empty for an agent key. */
  person: CallContext["person"];
}

export type StoredFacts = Omit<Facts, keyof Declared | "ruleSet"> & {
  declarations: Declaration[];
  workspaceId: string;
};

/** For a lookup whose key has a `sessionId` and a `tool`. */
export const selectFacts = sql`
  SELECT clock_timestamp() AS now, workspaces.writes, workspaces.countdown_seconds,
    least(workspaces.request_ttl_seconds, sessions.request_ttl_seconds) AS ttl_seconds,
    coalesce(${whyUnrunnable(sql`sessions`)}, CASE
      WHEN agents.halted_at IS NOT NULL THEN 'agent_halted'
      WHEN workspaces.halted_at IS NOT NULL THEN 'workspace_halted'
    END) AS stop,
    ${declarationsLike(sql`workspaces.id`, sql`wanted.tool`)} AS declarations,
    turns.interrupted, sessions.workspace_id, ${revisionInForce(sql`workspaces.id`)} AS revision,
    coalesce(agents.slug, '') AS agent_slug,
    coalesce(users.id, turns.sent_by_key_id, sessions.created_by_key_id) AS requester_id,
    ${personFacts} AS person
  FROM sessions JOIN workspaces ON workspaces.id = sessions.workspace_id
    LEFT JOIN agents ON agents.id = sessions.agent_id
    LEFT JOIN turns ON turns.session_id = sessions.id AND turns.id = sessions.current_turn_id
    LEFT JOIN users ON users.id = CASE WHEN turns.id IS NULL THEN sessions.created_by_user_id ELSE turns.sent_by_user_id END
  WHERE sessions.id = wanted.session_id`;

const storedFacts = lookup<{ sessionId: string; tool: string }, StoredFacts>(
  { sessionId: "uuid", tool: "text" },
  selectFacts,
);

export async function loadFacts(
  tx: Transaction,
  sessionId: string,
  { tool }: Pick<Call, "tool">,
): Promise<Facts> {
  const stored = await tx.lookUp(storedFacts, { sessionId, tool });
  if (!stored) throw notFound("session");
  return completeFacts(tx, tool, stored);
}

export async function completeFacts<Stored extends StoredFacts>(
  tx: Transaction,
  tool: string,
  stored: Stored,
): Promise<Stored & Facts> {
  const ruleSet = await loadRuleSet(tx, stored.workspaceId, stored.revision);
  return Object.assign(stored, declaredFacts(tool, stored.declarations), { ruleSet });
}

type Declared = Pick<Facts, "operation" | "approvals" | "summaryTemplate" | "linkPath">;

export function declaredFacts(tool: string, declarations: Declaration[]): Declared {
  const {
    operation = null,
    approvals = null,
    summaryTemplate = null,
    linkPath = null,
  } = declarationFor(tool, declarations) ?? {};
  return { operation, approvals, summaryTemplate, linkPath };
}

export function rulesFor(
  session: LockedRow,
  facts: Pick<Facts, "stop" | "writes" | "operation" | "approvals">,
): Rules {
  const { tools, toolPolicy, push, house } = session.terms;
  const { operation, approvals } = facts;
  return {
    stop: hasEnded(session) ? "session_ended" : facts.stop,
    tools,
    toolPolicy,
    mode: session.permissionMode,
    sandboxed: session.isolation === "sandbox",
    writes: facts.writes,
    declared: operation && { operation, approvals: approvals ?? 1 },
    push,
    house,
    remembered: false,
  };
}

/** The rules of this moment, for a call that has waited. It keeps its place in the team's limits, so those are left out. */
export function rulesForWaiting(session: LockedRow, call: Call, facts: Facts): Rules {
  const rules = { ...rulesFor(session, facts), confined: call.rules.confined };
  const { ruleSet, revision, agentSlug } = facts;
  if (!ruleSet) return rules;
  const inspected = inspectedCall(call, call.effects);
  const now = {
    revision,
    tools: session.startedTools.length,
    person: facts.person,
    origins: call.ruleFacts?.origins ?? [],
  };
  const met = rulesMet(ruleSet, inspected, contextOf(session, agentSlug, rules, now, facts.now));
  const holding = met.filter(({ rule }) => !rule.limit && rule.then !== "allow");
  return { ...rules, team: teamRulesFor(ruleSet, inspected, holding, {}) };
}
