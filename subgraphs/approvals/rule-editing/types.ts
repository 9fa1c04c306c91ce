import { z } from "zod";
import {
  between,
  Check,
  DateTime,
  Field,
  ID,
  InputType,
  Int,
  JSONObject,
  line,
  ObjectType,
  OPTIONAL,
} from "../../../schema";
import { MutationInput, Written } from "../../access-control";
import { SINCE } from "./counts";
import { RulesIssue } from "./review";

@ObjectType("A workspace's rules, as they are in force.")
export class TeamRules {
  @Field(() => Int, "Their revision. It is 0 until some are saved.") revision!: number;
  @Field(() => String, "The file's text. Empty at revision 0.") source!: string;
}

@InputType("A rules file to put in force.")
export class SaveRulesInput extends MutationInput {
  @Field(() => ID, "If given, it must be the caller's own.", OPTIONAL) workspaceId?: string | null;
  @Field(() => String, "The file's text: YAML, in 256 KiB at most.") source!: string;

  @Field(() => Int, "The revision that it replaces: 0 for the first.")
  @Check(between(0, 2 ** 31 - 2))
  expectedRevision!: number;
}

@ObjectType("Rules that have been put in force.")
export class SaveRulesPayload extends Written {
  @Field(() => TeamRules, "The revision that was saved.") rules!: TeamRules;
}

@InputType("A rules file to try on the workspace's recorded calls.")
export class ReplayRulesInput {
  @Field(() => ID, "If given, it must be the caller's own.", OPTIONAL) workspaceId?: string | null;
  @Field(() => String, "The file's text.") source!: string;
  @Field(() => DateTime, SINCE, OPTIONAL) since?: Date | null;
}

@ObjectType("One rule of a file.")
export class RuleOutline {
  @Field(() => ID, "Its id.") id!: string;
  @Field(() => Int, "The line on which it starts.") line!: number;
  @Field(() => String, "`allow`, `ask` or `deny`.") then!: string;
  @Field(() => Boolean, "Whether it only watches.") watch!: boolean;
}

@ObjectType("What saving a file would find.")
export class RulesReview {
  @Field(() => [RulesIssue], "Its faults and failing tests. With any, it cannot be saved.")
  issues!: RulesIssue[];
  @Field(() => [RulesIssue], "What is allowed, and seldom meant.") warnings!: RulesIssue[];
  @Field(
    () => [String],
    "A sentence for each way in which it may let more through than the rules that it replaces.",
  )
  loosening!: string[];
  @Field(() => [RuleOutline], "Its rules, in the file's order, if it can be read.") rules!: RuleOutline[];
}

@InputType("A call to try, as the first of an attached session in an empty workspace.")
export class TryRulesInput {
  @Field(() => String, "A rules file's text.") source!: string;

  @Field(() => String, "The tool.")
  @Check(line(200))
  tool!: string;

  @Field(() => JSONObject, "Its parameters.") input!: Record<string, unknown>;
  @Field(() => String, "What the person asked for.", OPTIONAL) userRequest?: string | null;

  @Field(() => String, "The agent's slug.", OPTIONAL)
  @Check(line(200))
  agent?: string | null;

  @Field(() => [String], "The tools that the session has used.", OPTIONAL)
  @Check(z.array(line(200)).max(100))
  afterTools?: string[] | null;

  @Field(() => Boolean, "Whether the session confines its commands.", OPTIONAL) confined?: boolean | null;
}

@ObjectType("The verdict on a call that was only tried.")
export class TriedCall {
  @Field(() => String, "`allow`, `ask` or `deny`.") verdict!: string;
  @Field(() => String, "The rule that decided.") rule!: string;
  @Field(() => String, "Its reason.") reason!: string;
  @Field(() => [String], "Who must approve: a team's name, or `admin`, for each place.") approvers!: string[];
}
