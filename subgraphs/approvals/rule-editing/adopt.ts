import { setImmediate as yieldToOthers } from "node:timers/promises";
import { isAdopted, withAllowance } from "../../../policy/suggestions";
import { ApiError, Check, Field, ID, InputType, OPTIONAL, type RequestContext } from "../../../schema";
import { MutationInput } from "../../access-control";
import { allowanceIds, allowancesOf } from "../replay/suggestions";
import { findRulesInForce, loadRuleSet } from "../team-rules/revision";
import { saveRules } from "./save";
import type { SaveRulesPayload } from "./types";

@InputType("Allowances from the question report.")
export class AdoptSuggestionsInput extends MutationInput {
  @Field(() => ID, "If given, it must be the caller's own.", OPTIONAL) workspaceId?: string | null;

  @Field(() => [ID], "Their ids.")
  @Check(allowanceIds)
  allowances!: string[];
}

export async function adoptSuggestions(
  ctx: RequestContext,
  input: AdoptSuggestionsInput,
): Promise<SaveRulesPayload> {
  const { store, caller } = ctx;
  const before = await findRulesInForce(store, caller.workspaceId);
  const inForce = await loadRuleSet(store, caller.workspaceId, before.revision);
  const missing = allowancesOf(input.allowances).filter((allowance) => !isAdopted(allowance, inForce));
  if (missing.length === 0) return { receiptId: null, rules: before };
  let { source } = before;
  for (const allowance of missing) {
    const longer = withAllowance(source, allowance);
    if (longer === null) {
      throw new ApiError(
        "BAD_REQUEST",
        "The rules file is laid out so that no rule can be added to it. Paste in the allowance's `yaml`.",
      );
    }
    source = longer;
    await yieldToOthers();
  }
  const { revision, receiptId } = await saveRules(ctx, {
    ...input,
    source,
    expectedRevision: before.revision,
  });
  return { receiptId, rules: { revision, source } };
}
