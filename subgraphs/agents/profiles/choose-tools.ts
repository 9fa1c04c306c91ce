import { BUILTIN_TOOLS } from "../../../policy";
import { isToolPattern } from "../checks";
import { builtinNamed, otherBuiltins } from "../tools/builtin";
import { badField } from "./bad-field";
import type { ProfileInput } from "./inputs";
import type { ProfileVersion } from "./profile";

type Tools = Pick<ProfileVersion, "tools" | "explicitDeny">;

/** The built-in tools that someone typed into this field, in their proper spelling and order. */
export function builtinsNamed(field: string, names: string[]): string[] {
  for (const name of names) {
    if (isToolPattern(name))
      throw badField(field, `takes whole tools, and ${name} is a pattern`, "tool_pattern");
    if (!builtinNamed(name)) {
      throw badField(
        field,
        `${name} is not a built-in tool. They are ${BUILTIN_TOOLS.join(", ")}`,
        "unknown_tool",
      );
    }
  }
  return BUILTIN_TOOLS.filter((tool) => names.some((name) => builtinNamed(name) === tool));
}

function beyondBase(tools: string[], base?: Tools): string[] {
  return base ? tools.filter((tool) => !base.tools.includes(tool)) : [];
}

function byAllowing(names: string[], base?: Tools): Tools {
  const tools = builtinsNamed("tools", names);
  const opened = beyondBase(tools, base);
  if (opened.length > 0) throw badField("tools", `the base blocks ${opened.join(", ")}`, "base_denies");
  return { tools, explicitDeny: [] };
}

/** A list of what to block opens all else, so it must not open a tool that nobody has thought about. */
function byDenying(names: string[], accepted: string[], previous?: Tools, base?: Tools): Tools {
  const explicitDeny = builtinsNamed("deny", names);
  const tools = otherBuiltins(explicitDeny);
  const opened = beyondBase(tools, base);
  if (opened.length > 0)
    throw badField("deny", `must have ${opened.join(", ")}, as the base does`, "base_denies");

  const considered = previous ? [...previous.tools, ...previous.explicitDeny, ...accepted] : tools;
  const added = tools.filter((tool) => !considered.includes(tool));
  if (added.length > 0) {
    const message = `would open ${added.join(", ")}, which the previous version did not mention. Deny them, or list them in accept_added_tools`;
    throw badField("deny", message, "added_tool_not_accepted");
  }
  return { tools, explicitDeny };
}

export function chooseTools(input: ProfileInput, previous?: Tools, base?: Tools): Tools {
  const accepted = builtinsNamed("acceptAddedTools", input.acceptAddedTools ?? []);
  if (input.tools && !input.deny) return byAllowing(input.tools, base);
  if (input.deny && !input.tools) return byDenying(input.deny, accepted, previous, base);
  throw badField("tools", "give either tools or deny");
}
