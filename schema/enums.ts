import "reflect-metadata";
import { registerEnumType } from "type-graphql";

export type ValueOf<Enum> = Enum[keyof Enum];

interface EnumDefinition {
  name: string;
  description: string;
  values: Record<string, { value: string; description: string }>;
}

const definitions = new Map<string, EnumDefinition>();

/** `acceptEdits` is ACCEPT_EDITS in GraphQL, and `sessions:read` is SESSIONS_READ. */
export function enumName(value: string): string {
  return value
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/\W/g, "_")
    .toUpperCase();
}

/** Declares an enum by its values as code, the database and /v1 spell them, each with its description. */
export function enumType<Value extends string>(
  name: string,
  description: string,
  described: Record<Value, string>,
): Record<string, Value> {
  const values = Object.fromEntries(
    Object.entries<string>(described).map(([value, text]) => [enumName(value), { value, description: text }]),
  );
  const type = Object.fromEntries(Object.entries(values).map(([key, { value }]) => [key, value as Value]));
  definitions.set(name, { name, description, values });
  registerEnumType(type, { name, description, valuesConfig: values });
  return type;
}

export function enumDefinition(name: string): EnumDefinition {
  const definition = definitions.get(name);
  if (!definition) throw new Error(`The enum ${name} was not declared with enumType.`);
  return definition;
}
