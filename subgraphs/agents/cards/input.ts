import { z } from "zod";
import { DEFAULT_TOOL_POLICY } from "../../../policy";
import { Check, Field, InputType, JSONObject, line, OPTIONAL } from "../../../schema";
import { credentialRef, serverName, setOf, toolName } from "../checks";
import { builtinNamed } from "../tools/builtin";
import { type Card, Permission } from "./card";

const MAX_TOOLS = 500;
const MAX_CREDENTIALS = 32;

const permission = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.enum(Object.values(Permission)));

// A fault's message names the tool. In its path, the shim would respell the name as it does a field's.
const perTool = z.custom<object>().transform((named, check) => {
  const entries = Object.entries(named);
  if (entries.length > MAX_TOOLS) {
    check.addIssue(`must name at most ${MAX_TOOLS} tools`);
    return z.NEVER;
  }
  const tidied = new Map<string, Permission>();
  for (const [key, value] of entries) {
    const name = toolName.safeParse(key);
    const given = permission.safeParse(value);
    if (!name.success) check.addIssue(`"${key}" ${name.error.issues[0]?.message}`);
    else if (!given.success) check.addIssue(`"${key}" must be allow, ask or deny`);
    else if (tidied.has(name.data)) check.addIssue(`"${name.data}" is named twice`);
    else tidied.set(name.data, given.data);
  }
  return Object.fromEntries(tidied);
});

const credentialRefs = z
  .array(credentialRef)
  .max(MAX_CREDENTIALS, `must have at most ${MAX_CREDENTIALS} names`)
  .refine((names) => new Set(names).size === names.length, "must not repeat a name");

@InputType("An MCP server for an agent card to leave.")
class CardServerInput {
  @Field(() => String, "Its name.")
  @Check(serverName)
  server!: string;
}

@InputType("What an agent card says of the tools that it does not name.")
class ToolPolicyDefaultsInput {
  @Field(() => Permission, "For a built-in tool. By default ALLOW, which leaves it to the mode.", OPTIONAL)
  builtin?: Permission | null;

  @Field(
    () => Permission,
    "For any other tool. By default ASK. A declared tool heeds only DENY here.",
    OPTIONAL,
  )
  mcp?: Permission | null;
}

@InputType(
  "What an agent card says of calls to its tools. For a built-in or declared tool it can only tighten.",
)
class ToolPolicyInput {
  @Field(() => ToolPolicyDefaultsInput, "For the tools that it does not name.", OPTIONAL)
  default?: ToolPolicyDefaultsInput | null;

  @Field(() => JSONObject, "`allow`, `ask` or `deny`, by the tool's name.", OPTIONAL)
  @Check(perTool)
  perTool?: Record<string, Permission> | null;
}

@InputType("What an agent card leaves its agent.")
class CapabilitiesInput {
  @Field(
    () => [String],
    "The tools that it has, beside those of the servers in `mcp`. Null leaves all.",
    OPTIONAL,
  )
  @Check(setOf(toolName, MAX_TOOLS))
  tools?: string[] | null;

  @Field(() => [CardServerInput], "The only MCP servers that it has. Null does not narrow them.", OPTIONAL)
  mcp?: CardServerInput[] | null;

  @Field(() => [String], "The tools that it never has, built in or not.", OPTIONAL)
  @Check(setOf(toolName, MAX_TOOLS))
  forbidden?: string[] | null;

  @Field(() => ToolPolicyInput, "Which calls ask or are refused.", OPTIONAL)
  toolPolicy?: ToolPolicyInput | null;

  @Field(() => [String], `The names of up to ${MAX_CREDENTIALS} credentials that it needs.`, OPTIONAL)
  @Check(credentialRefs)
  credentialRefs?: string[] | null;
}

@InputType("An agent's model and capabilities.")
export class CardInput {
  @Field(() => String, "The model that its sessions use by default.")
  @Check(line(128))
  model!: string;

  @Field(() => CapabilitiesInput, "What it may use.")
  capabilities!: CapabilitiesInput;
}

/** `bash` may be the agent's own function or a slip for `Bash`, so what holds it back holds back both. */
function withBuiltinTwin(name: string): string[] {
  return [name, builtinNamed(name) ?? name];
}

function perToolOf(named: Record<string, Permission>): Record<string, Permission> {
  const twins = Object.entries(named)
    .filter(([, permission]) => permission !== "allow")
    .flatMap(([name, permission]) => withBuiltinTwin(name).map((tool) => [tool, permission] as const));
  return { ...Object.fromEntries(twins), ...named };
}

/** The card as it is stored, with every default filled in. */
export function cardOf({ model, capabilities }: CardInput): Card {
  const { tools, mcp, forbidden, toolPolicy, credentialRefs } = capabilities;
  return {
    model,
    capabilities: {
      tools: tools ?? null,
      mcp: mcp ? [...new Set(mcp.map(({ server }) => server))].map((server) => ({ server })) : null,
      forbidden: [...new Set(forbidden?.flatMap(withBuiltinTwin))],
      toolPolicy: {
        default: {
          builtin: toolPolicy?.default?.builtin ?? DEFAULT_TOOL_POLICY.default.builtin,
          mcp: toolPolicy?.default?.mcp ?? DEFAULT_TOOL_POLICY.default.mcp,
        },
        perTool: perToolOf(toolPolicy?.perTool ?? {}),
      },
      credentialRefs: credentialRefs ?? [],
    },
  };
}
