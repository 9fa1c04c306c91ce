import { type Decision, noSuchToolMessage } from "../../../policy";
import { Field, ObjectType, OPTIONAL } from "../../../schema";

@ObjectType("What came of a call, as the model is told.")
export class CallResult {
  @Field(() => Boolean, "Whether it failed or was denied.")
  isError!: boolean;

  @Field(() => String, "The tool's output, or the reason for the denial.")
  content!: string;

  @Field(() => String, "The http(s) address of what it made or changed.", OPTIONAL)
  link?: string | null;
}

export function errorResult(content: string): CallResult {
  return { isError: true, content };
}

export function refusalResult(tool: string, { rule, reason }: Decision): CallResult {
  return errorResult(rule === "tool_unavailable" ? noSuchToolMessage(tool) : `Denied by policy: ${reason}`);
}
