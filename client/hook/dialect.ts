import type { ToolCall } from "../../policy";

/**
 * An agent's tools, each with the policy's name for it and for those of its input's fields that differ:
 * `{ view: { tool: "Read", fields: { path: "file_path" } } }`. Any other tool or field keeps its name.
 */
export type Dialect = Record<
  string,
  {
    tool: string;
    fields?: Record<string, string>;
    /** Fields of ours that are more than a field of the agent's under another name. */
    derive?: (input: ToolCall["input"]) => ToolCall["input"];
  }
>;

/** Tools whose inputs need no translation: for each name of ours, the agent's, with spaces between them. */
export function renamed(names: Record<string, string>): Dialect {
  return Object.fromEntries(
    Object.entries(names).flatMap(([tool, theirs]) => theirs.split(/\s+/).map((name) => [name, { tool }])),
  );
}

/** The call's input, still in the agent's dialect, with each of these fields of ours changed where it is text. */
export function rewrite(
  { tool, input }: ToolCall,
  dialect: Dialect,
  fields: string[],
  change: (text: string) => string,
): ToolCall["input"] {
  const names = new Map(Object.entries((Object.hasOwn(dialect, tool) && dialect[tool]?.fields) || {}));
  const changed = (value: unknown): unknown =>
    typeof value === "string" ? change(value) : Array.isArray(value) ? value.map(changed) : value;
  return Object.fromEntries(
    Object.entries(input).map(([name, value]) => [
      name,
      fields.includes(names.get(name) ?? name) ? changed(value) : value,
    ]),
  );
}

export function translate({ tool, input }: ToolCall, dialect: Dialect): ToolCall {
  const entry = Object.hasOwn(dialect, tool) ? dialect[tool] : undefined;
  if (!entry) return { tool, input };
  const names = new Map(Object.entries(entry.fields ?? {}));
  // The agent ignores a field that only has our name for one of its own, so the policy must not read it.
  const isDecoy = (name: string) => !names.has(name) && [...names.values()].includes(name);
  const fields = Object.entries(input).filter(([name]) => !isDecoy(name));
  return {
    tool: entry.tool,
    input: {
      ...Object.fromEntries(fields.map(([name, value]) => [names.get(name) ?? name, value])),
      ...entry.derive?.(input),
    },
  };
}
