import { countsAs, isBuiltinTool } from "../../../policy/tools";
import { gained, isLooser, type Warnings } from "../../ui";
import type { CardValues, Permission } from "./card";

const STRICTEST_FIRST: Permission[] = ["DENY", "ASK", "ALLOW"];

function permissionWarning(subject: string, before: Permission, after: Permission): string | false {
  if (!isLooser(STRICTEST_FIRST, before, after)) return false;
  return `The card no longer ${before === "DENY" ? "denies" : "asks before"} ${subject}.`;
}

function permissionOf(tool: string, { perTool, builtin, other }: CardValues): Permission {
  return new Map(perTool).get(tool) ?? (isBuiltinTool(countsAs(tool)) ? builtin : other);
}

/** Null stands for all. */
function listWarning(noun: string, before: string[] | null, after: string[] | null): string | false {
  if (!before) return false;
  return after
    ? gained(`It gains these ${noun}`, before, after)
    : `It is no longer held to the listed ${noun}.`;
}

/** With a list of tools and none of servers, it has no server. */
function serversOf({ tools, servers }: CardValues): string[] | null {
  return servers ?? (tools && []);
}

export function cardWarnings(before: CardValues, after: CardValues): Warnings {
  const named = new Set([...before.perTool, ...after.perTool].map(([tool]) => tool));
  return [
    gained("No longer forbidden", after.forbidden, before.forbidden),
    listWarning("tools", before.tools, after.tools),
    listWarning("MCP servers", serversOf(before), serversOf(after)),
    permissionWarning("built-in tools", before.builtin, after.builtin),
    permissionWarning("other tools", before.other, after.other),
    ...[...named].map((tool) =>
      permissionWarning(tool, permissionOf(tool, before), permissionOf(tool, after)),
    ),
    gained("It can use these credentials, once they are bound", before.credentialRefs, after.credentialRefs),
  ];
}
