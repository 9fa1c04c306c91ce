import { actorOf, ApiError, type RequestContext } from "../../../schema";
import { json, sql } from "../../../store";
import { type MutationInput, write } from "../../access-control";
import { carryLimitsOver } from "../team-rules/limits";
import { keepRuleSet, loadRuleSet, findRevisionInForce, RuleRevision } from "../team-rules/revision";
import { compileOrRefuse, findFaults, findNamedTeams, refusalOf } from "./review";

/** It runs alone in the workspace, so every call after its commit is judged by the new revision. */
export async function saveRules(
  ctx: RequestContext,
  input: MutationInput & { source: string; expectedRevision: number },
): Promise<{ revision: number; receiptId: string | null }> {
  const { source, expectedRevision } = input;
  const { workspaceId } = ctx.caller;
  const ruleSet = await compileOrRefuse(source);
  const faults = await findFaults(ctx.store, workspaceId, ruleSet);
  if (faults.length > 0) throw refusalOf(faults);

  const revision = expectedRevision + 1;
  const target = { kind: "workspace", id: workspaceId };
  const change = {
    operation: "save_rules",
    target,
    input,
    detail: { revision, rules: ruleSet.rules.length },
  } as const;
  const { receiptId } = await write(ctx, change, async (tx) => {
    const current = await findRevisionInForce(tx, workspaceId);
    if (current !== expectedRevision) {
      const message = `The rules are at revision ${current}, and this change was made to revision ${expectedRevision}.`;
      throw new ApiError("REVISION_CONFLICT", message, { revision: current });
    }
    const { teams, issues } = await findNamedTeams(tx, workspaceId, ruleSet);
    if (issues.length > 0) throw refusalOf(issues);
    carryLimitsOver(tx, workspaceId, await loadRuleSet(tx, workspaceId, current), ruleSet);
    tx.enqueue(sql`DELETE FROM rule_teams WHERE workspace_id = ${workspaceId}`);
    tx.enqueue(sql`
      INSERT INTO rule_teams (workspace_id, name, team_id, rule_ids) SELECT ${workspaceId}, name, "teamId", "ruleIds"
      FROM json_to_recordset(${json(teams)}) AS named (name text, "teamId" uuid, "ruleIds" text[])`);
    await tx.repository(RuleRevision).insert({ workspaceId, revision, source, savedBy: actorOf(ctx.caller) });
    return {};
  });
  keepRuleSet(workspaceId, revision, source, ruleSet);
  return { revision, receiptId };
}
