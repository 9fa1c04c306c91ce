import { Field, Int, ObjectType, OPTIONAL, type Redact, type RequestContext } from "../../../schema";
import { loadWorkspace } from "../workspaces/workspace";
import { mask } from "./masking/mask";

@ObjectType("What is masked before it is stored.", { name: "Redact" })
class RedactSettings implements Redact {
  @Field(() => Boolean, "Keys, tokens and passwords.") credentials!: boolean;
  @Field(() => Boolean, "Numbers of payment cards.") cardNumbers!: boolean;
  @Field(() => [String], "Whatever these regular expressions match. Their syntax is RE2's.")
  patterns!: string[];
}

@ObjectType("What the workspace keeps of its sessions.")
export class DataPolicy {
  @Field(() => Int, "How long inputs, results and messages are kept. Null for ever.", OPTIONAL)
  retentionDays!: number | null;

  @Field(() => Boolean, "Whether the results of calls are stored.")
  recordResults!: boolean;

  @Field(() => RedactSettings, "What is masked.")
  redact!: Redact;
}

/** Masks what a person or key sent, by their workspace's policy. */
export async function maskForCaller<Value>(ctx: RequestContext, value: Value): Promise<Value> {
  if (value === null || value === undefined) return value;
  return mask(value, (await loadWorkspace(ctx)).redact, ctx.caller.workspaceId);
}
