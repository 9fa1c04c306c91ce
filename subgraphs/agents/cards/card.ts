import type * as policy from "../../../policy";
import { enumType, Field, JSONObject, ObjectType, OPTIONAL } from "../../../schema";

export type Permission = policy.Permission;
export const Permission = enumType<Permission>("Permission", "What a setting says of a call.", {
  allow: "This setting does not hold it back. Other rules still may.",
  ask: "It waits for a person.",
  deny: "It is refused.",
});

@ObjectType("An MCP server that an agent card leaves.")
export class CardServer {
  @Field(() => String, "Its name.")
  server!: string;
}

@ObjectType("What an agent card says of the tools that it does not name.")
class ToolPolicyDefaults {
  @Field(() => Permission, "For a built-in tool. ALLOW leaves it to the mode.")
  builtin!: Permission;

  @Field(() => Permission, "For any other tool. A declared tool heeds only DENY here.")
  mcp!: Permission;
}

@ObjectType(
  "What an agent card says of calls to its tools. For a built-in or declared tool it can only tighten.",
)
export class ToolPolicy {
  @Field(() => ToolPolicyDefaults, "For the tools that it does not name.")
  default!: ToolPolicyDefaults;

  @Field(() => JSONObject, "`allow`, `ask` or `deny`, in lower case, by the tool's name.")
  perTool!: Record<string, Permission>;
}

@ObjectType("What an agent card leaves its agent.")
class Capabilities {
  @Field(
    () => [String],
    "The tools that it has, beside those of the servers in `mcp`. Null leaves all.",
    OPTIONAL,
  )
  tools!: string[] | null;

  @Field(() => [CardServer], "The only MCP servers that it has. Null does not narrow them.", OPTIONAL)
  mcp!: CardServer[] | null;

  @Field(() => [String], "The tools that it never has.")
  forbidden!: string[];

  @Field(() => ToolPolicy, "Which calls ask or are refused.")
  toolPolicy!: ToolPolicy;

  @Field(() => [String], "The names of the credentials that it needs.")
  credentialRefs!: string[];
}

@ObjectType("An agent's model and capabilities.")
export class Card {
  @Field(() => String, "The model that its sessions use by default.")
  model!: string;

  @Field(() => Capabilities, "What it may use.")
  capabilities!: Capabilities;
}

export function serversOf({ capabilities }: Card): string[] | null {
  return capabilities.mcp?.map(({ server }) => server) ?? null;
}

/** The tools that a card names, or else all of the profile's, less those that it forbids. */
export function effectiveTools({ capabilities }: Card, profileTools: string[]): string[] {
  return (capabilities.tools ?? profileTools).filter((tool) => !capabilities.forbidden.includes(tool));
}
