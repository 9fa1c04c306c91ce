// Judges recorded calls again under a rules file.
import { countsAs, decide, type Decision, inspectedCall, teamRuleIdsOf } from "../../../policy";
import { rulesMet, type RuleSet, teamRulesFor } from "../../../policy/team-rules";
import { DateTime, Field, ID, Int, ObjectType, type RequestContext } from "../../../schema";
import { loadRuleSet } from "../team-rules/revision";
import { contextOf, type RuleFacts } from "../team-rules/rule-facts";
import { history, MAX_REPLAYED, type PastCall, startOfHistory } from "./history";
import { ReplayedLimits } from "./limits";
import { countChange, EXAMPLES, Replay } from "./replay";
import { inSlices } from "./slices";

@ObjectType("What one rule of a file would have done to recorded calls.")
class ReplayedRule {
  @Field(() => ID, "The rule's id.") rule!: string;
  @Field(() => Int, "How many calls it would allow that would otherwise ask.") allowed = 0;
  @Field(() => Int, "How many it would ask about.") asked = 0;
  @Field(() => Int, "How many it would deny.") denied = 0;
  @Field(() => Int, "How many it would change, if it were not only watched.") watched = 0;
}

@ObjectType("What a rules file would have done to recorded calls. Nothing was run.")
export class RulesReplay extends Replay {
  @Field(() => DateTime, `Where it began: later than asked if over ${MAX_REPLAYED} calls followed.`)
  since!: Date;

  @Field(() => [ReplayedRule], "Each rule of the file, by its id.") rules!: ReplayedRule[];
}

const COUNTED_AS = { allow: "allowed", ask: "asked", deny: "denied", classify: null } as const;

function countRules(rules: Map<string, ReplayedRule>, decision: Decision): void {
  const add = (id: string, field: Exclude<keyof ReplayedRule, "rule"> | null): void => {
    const counts = rules.get(id);
    if (counts && field) counts[field]++;
  };
  for (const id of teamRuleIdsOf(decision) ?? []) add(id, COUNTED_AS[decision.verdict]);
  for (const id of decision.watched ?? []) add(id, "watched");
}

/** Data of format version 1 has no facts, so they are pieced together, and each address counts as the model's. */
function pieceFactsTogether(call: PastCall, toolsBySession: Map<string, Set<string>>): RuleFacts {
  const tools = toolsBySession.get(call.sessionId) ?? new Set();
  const facts = {
    revision: 0,
    tools: tools.size,
    person: call.creator ?? { email: "", teams: [] },
    origins: [],
  };
  if (call.startedAt) toolsBySession.set(call.sessionId, tools.add(countsAs(call.tool)));
  return facts;
}

export async function replayRules(ctx: RequestContext, ruleSet: RuleSet, since: Date): Promise<RulesReplay> {
  const { store, caller } = ctx;
  const rules = new Map(ruleSet.rules.map(({ id }) => [id, Object.assign(new ReplayedRule(), { rule: id })]));
  const replayed = Object.assign(new RulesReplay(), {
    since: await startOfHistory(ctx, since),
    rules: [...rules.values()],
  });
  const limits = new ReplayedLimits();
  const toolsBySession = new Map<string, Set<string>>();
  // A key for CI alone gets numbers, so that no command ends in a build's log.
  const mayList = caller.scopes.includes("sessions:read");

  for await (const call of inSlices(history(ctx, replayed.since))) {
    const facts = call.ruleFacts ?? pieceFactsTogether(call, toolsBySession);
    if (call.redaction !== null) {
      replayed.skipped++;
      continue;
    }
    const inspected = inspectedCall(call, call.effects);
    const met = rulesMet(
      ruleSet,
      inspected,
      contextOf(call.session, call.session.agentSlug, call.rules, facts, call.createdAt),
    );
    const inForce = await loadRuleSet(store, caller.workspaceId, facts.revision);
    const team = teamRulesFor(ruleSet, inspected, met, limits.usageFor(call, met, inForce));
    if (call.session.releaseId !== null) team.hasRelease = true;
    const decision = decide(inspected, { ...call.rules, team });

    replayed.total++;
    limits.count(call, met, decision.verdict);
    countRules(rules, decision);
    if (decision.verdict === call.verdict) continue;
    const seen = call.seen && mayList;
    if (seen && replayed.calls.length === EXAMPLES) replayed.calls.shift();
    countChange(replayed, { ...call, seen }, decision);
  }
  replayed.calls.reverse();
  return replayed;
}
