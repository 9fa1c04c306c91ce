import { BUILTIN_TOOLS } from "../../../policy";

/** The built-in tool of this name in any letter case. */
export function builtinNamed(name: string): string | undefined {
  return BUILTIN_TOOLS.find((tool) => tool.toLowerCase() === name.toLowerCase());
}

export function otherBuiltins(tools: string[]): string[] {
  return BUILTIN_TOOLS.filter((tool) => !tools.includes(tool));
}
