import { z } from "zod";
import type { Permission } from "../../../policy";
import { ArgsType, Check, DateTime, enumType, Field, ID, ObjectType, OPTIONAL } from "../../../schema";
import { CallState } from "../../sessions";

const MAX_QUERY_LENGTH = 1000;

const CallVerdict = enumType<Permission>("CallVerdict", "What the gate made of a call.", {
  allow: "It needed nobody.",
  ask: "It asked for approval.",
  deny: "It was refused, and nobody was asked.",
});

@ArgsType()
export class CallFilter {
  @Field(
    () => String,
    "Only those whose tool, summary and input hold each word of this, whole, in any order and letter case. Punctuation and `_` split words. With no word in it, nothing is found.",
    OPTIONAL,
  )
  @Check(z.string().max(MAX_QUERY_LENGTH, `must be at most ${MAX_QUERY_LENGTH} characters`))
  q?: string | null;

  @Field(() => ID, "Only those of sessions that this person started.", OPTIONAL)
  userId?: string | null;

  @Field(() => ID, "Only this agent's.", OPTIONAL)
  agentId?: string | null;

  @Field(
    () => String,
    "Only those that this rule decided, such as `unknown_program` or `team:refunds`.",
    OPTIONAL,
  )
  rule?: string | null;

  @Field(() => CallVerdict, "Only those with this verdict.", OPTIONAL)
  verdict?: Permission | null;

  @Field(() => DateTime, "Only those made at or after this.", OPTIONAL)
  since?: Date | null;

  @Field(() => DateTime, "Only those made before this.", OPTIONAL)
  until?: Date | null;
}

@ObjectType("A tool call, whether or not it asked.")
export class RecordedCall {
  @Field(() => ID, "Its id, as the audit log gives it.") id!: string;
  @Field(() => ID, "Its session's id.") sessionId!: string;
  @Field(() => ID, "Its turn, in a hosted session.", OPTIONAL) turnId!: number | null;
  @Field(() => ID, "The agent's id for it, as events give it.") toolUseId!: string;
  @Field(() => String, "The tool.") tool!: string;
  @Field(() => String, "One line on what it would do, made from the parameters.") summary!: string;
  @Field(() => CallVerdict, "Its verdict.") verdict!: Permission;
  @Field(() => String, "The id of the rule that decided.") rule!: string;
  @Field(() => String, "That rule's reason.") reason!: string;
  @Field(() => CallState, "Where it is in its life.") state!: CallState;
  @Field(() => DateTime, "When it was made.") createdAt!: Date;
  approvalsNeeded!: number;
}
