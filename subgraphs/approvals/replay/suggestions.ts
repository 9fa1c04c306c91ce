// The question report's suggested rules.
import { z } from "zod";
import {
  type Allowance,
  allowanceOf,
  ASKS_FOR_A_HABIT,
  asYaml,
  isAdopted,
  ruleSetOf,
  SuggestionRanking,
} from "../../../policy/suggestions";
import { Field, ID, line, ObjectType, OPTIONAL, type RequestContext } from "../../../schema";
import { sql } from "../../../store";
import { findRevisionInForce, loadRuleSet } from "../team-rules/revision";
import { QuestionTally, RANKED } from "./tally";

export const allowanceIds = z
  .array(
    line(1000).refine((id) => {
      const allowance = allowanceOf(id);
      return allowance !== null && ruleSetOf(allowance) !== undefined;
    }, "must be an allowance's id from the question report, such as `command:go test`"),
  )
  .min(1)
  .max(100);

export function allowancesOf(ids: string[]): Allowance[] {
  return [...new Set(ids)].flatMap((id) => allowanceOf(id) ?? []);
}

@ObjectType("One `allow` rule or one folder for the team's rules, with the questions that need it.")
class SuggestedAllowance extends QuestionTally {
  @Field(() => ID, "What to replay or adopt. It stays the same from one report to the next.") id!: string;
  @Field(() => String, "What it allows, in a few words.") title!: string;
  @Field(() => String, "The lines that adopting it adds to the file.") yaml!: string;
  @Field(() => Boolean, "Whether the rules in force have it.") adopted!: boolean;

  @Field(() => String, "The summary of the newest such call that the caller sees.", OPTIONAL)
  example!: string | null;
}

@ObjectType(
  `Allowances of one kind, or for one program, with the questions that they alone would have ended. From sessions that the caller does not see, one shows no argument, and only after ${ASKS_FOR_A_HABIT} questions.`,
)
export class RuleSuggestion extends QuestionTally {
  @Field(() => String, "What they have in common.") title!: string;
  @Field(() => Boolean, "Whether the rules in force have them all.") adopted!: boolean;
  @Field(() => [SuggestedAllowance], "Each can be adopted alone.") allowances!: SuggestedAllowance[];
}

export async function newRanking({ store, caller }: RequestContext): Promise<SuggestionRanking> {
  const saidToRead = await store.rows<{ tool: string }>(sql`
    SELECT 'mcp__' || server || '__' || name AS tool FROM seen_tools
    WHERE workspace_id = ${caller.workspaceId} AND suggested_operation = 'read'`);
  return new SuggestionRanking(new Set(saidToRead.map(({ tool }) => tool)));
}

/** What has been adopted comes last, and so never crowds out what has not. */
export async function suggestionsFrom(
  { store, caller: { workspaceId } }: RequestContext,
  ranking: SuggestionRanking,
): Promise<RuleSuggestion[]> {
  const revision = await findRevisionInForce(store, workspaceId);
  const inForce = await loadRuleSet(store, workspaceId, revision);
  return ranking
    .ranked()
    .map((suggestion) => ({
      ...suggestion,
      adopted: suggestion.allowances.every((allowance) => isAdopted(allowance, inForce)),
    }))
    .sort((left, right) => Number(left.adopted) - Number(right.adopted))
    .slice(0, RANKED)
    .map((suggestion) => ({
      ...suggestion,
      allowances: suggestion.allowances.map((allowance) => ({
        ...allowance,
        yaml: asYaml(allowance),
        adopted: isAdopted(allowance, inForce),
      })),
    }));
}
