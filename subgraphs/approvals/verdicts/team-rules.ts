import type { Rules, TeamRules } from "../../../policy";
import { type Met, rulesMet, teamRulesFor } from "../../../policy/team-rules";
import type { LockedSession } from "../../sessions";
import type { Facts } from "../calls/facts";
import type { Proposal } from "../calls/record-call";
import { type LimitKeys, lockLimits } from "../team-rules/limits";
import { findOrigins } from "../team-rules/result-addresses";
import { contextOf, type RuleFacts } from "../team-rules/rule-facts";

export interface TeamFindings {
  team?: TeamRules;
  ruleFacts: RuleFacts;
  limits?: { met: Met[]; keys: LimitKeys };
}

/** What the workspace's rules say of a new call. The limits that it meets stay locked until the commit. */
export async function meetTeamRules(
  session: LockedSession,
  proposal: Proposal,
  facts: Facts,
  rules: Rules,
): Promise<TeamFindings> {
  const { tx, row } = session;
  const { ruleSet, revision, person, agentSlug } = facts;
  const origins = await findOrigins(session, proposal.input, proposal.userRequest);
  const ruleFacts = { revision, tools: row.startedTools.length, person, origins };
  if (!ruleSet) return { ruleFacts };

  const met = rulesMet(ruleSet, proposal, contextOf(row, agentSlug, rules, ruleFacts, facts.now));
  const { workspaceId } = row;
  const keys = {
    workspace: workspaceId,
    agent: row.agentId ?? workspaceId,
    person: facts.requesterId,
    session: row.id,
  };
  const usage = await lockLimits(tx, met, keys);
  const team = teamRulesFor(ruleSet, proposal, met, usage);
  if (row.releaseId !== null) team.hasRelease = true;
  return Object.keys(usage).length > 0
    ? { team, ruleFacts: { ...ruleFacts, usage }, limits: { met, keys } }
    : { team, ruleFacts };
}
