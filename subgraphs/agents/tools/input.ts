import { z } from "zod";
import { countsAs, isBuiltinTool } from "../../../policy";
import { Check, Field, InputType, Int, OPTIONAL } from "../../../schema";
import { MutationInput } from "../../access-control";
import { approvalCount, optionalText, toolName } from "../checks";
import { EXPECTED_REVISION } from "../registry";
import { Operation } from "./declared-tool";

const declarableName = toolName.refine(
  (name) => !isBuiltinTool(countsAs(name)),
  "is a built-in tool, which the mode judges",
);

const summaryTemplate = z
  .string()
  .transform((text) => text.replace(/\s+/g, " "))
  .pipe(optionalText(500));

const jsonPointer = optionalText(200).refine(
  (pointer) => pointer === null || /^\/([^~]|~[01])*$/.test(pointer),
  "must be a JSON Pointer, such as /task/url",
);

@InputType("What a tool that is not built in does. It replaces any earlier declaration.")
export class ToolDeclarationInput {
  @Field(() => String, "The name by which it is called: `mcp__SERVER__TOOL`, or a function's own.")
  @Check(declarableName)
  name!: string;

  @Field(() => Operation, "What it does.")
  operation!: Operation;

  @Field(() => String, "Its requests' summary, with parameters in braces: `Create task '{title}'`.", OPTIONAL)
  @Check(summaryTemplate)
  summaryTemplate?: string | null;

  @Field(() => String, "A JSON Pointer to the http(s) address, in its result, of what it made.", OPTIONAL)
  @Check(jsonPointer)
  linkPath?: string | null;

  @Field(() => Int, "How many different people must approve a call: 1, the default, to 5.", OPTIONAL)
  @Check(approvalCount)
  approvals?: number | null;

  @Field(() => String, EXPECTED_REVISION, OPTIONAL)
  expectedRevision?: string | null;
}

@InputType("A tool to declare.")
export class DeclareToolInput extends ToolDeclarationInput {
  @Field(() => String, "Makes a retry safe: with the same key and input, the change happens once.", OPTIONAL)
  @Check(z.string().min(1).max(255))
  idempotencyKey?: string | null;
}

@InputType("Tools to declare together, such as those seen on one MCP server.")
export class DeclareToolsInput extends MutationInput {
  @Field(() => [ToolDeclarationInput], "The declarations, each of a different tool.")
  tools!: ToolDeclarationInput[];
}

@InputType("A declaration to withdraw.")
export class DeleteDeclaredToolInput extends MutationInput {
  @Field(() => String, "The tool's name.")
  name!: string;
}
