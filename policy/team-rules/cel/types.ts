// What a condition sees. The library has no usable type checker, so `check.ts` reads this instead.

export type Type =
  | { is: "any" | "bool" | "number" | "time" }
  | TextType
  | { is: "list" | "map"; of: Type }
  | { is: "record"; fields: Record<string, Type> };

export interface TextType {
  is: "text";
  /** Every value that it can have. */
  values?: string[];
  /** What does not count when it is compared. */
  fold?: "case" | "toolName";
  namesTeam?: true;
}

export const ANY: Type = { is: "any" };
export const BOOL: Type = { is: "bool" };
export const NUMBER: Type = { is: "number" };
export const TEXT: Type = { is: "text" };
const CASELESS: Type = { is: "text", fold: "case" };

const oneOf = (...values: string[]): Type => ({ is: "text", values });
const list = (of: Type): Type => ({ is: "list", of });
const record = (fields: Record<string, Type>): Type => ({ is: "record", fields });

export const OPERATIONS = ["read", "create", "update", "delete"] as const;

export const VARIABLES = {
  tool: TEXT,
  operation: oneOf("", ...OPERATIONS),
  input: { is: "map", of: ANY },
  command: record({ program: TEXT, args: list(TEXT), env: { is: "map", of: TEXT }, folder: TEXT }),
  paths: list(record({ path: TEXT, access: oneOf("read", "write") })),
  push: record({ remote: TEXT, branch: TEXT, forced: BOOL, default: BOOL }),
  addresses: list(
    record({
      value: CASELESS,
      kind: oneOf("email", "host", "iban"),
      domain: CASELESS,
      origin: oneOf("request", "tool", "model"),
    }),
  ),
  session: record({
    tools: list({ is: "text", fold: "toolName" }),
    agent: CASELESS,
    profile: CASELESS,
    hosted: BOOL,
    confined: BOOL,
  }),
  person: record({ email: CASELESS, teams: list({ is: "text", fold: "case", namesTeam: true }) }),
  now: { is: "time" },
} satisfies Record<string, Type>;

export type Variable = keyof typeof VARIABLES;

/** A list's items, or else the type itself. */
export function itemOf(type: Type): Type {
  return type.is === "list" ? type.of : type;
}
