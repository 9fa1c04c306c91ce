import { type GraphQLLeafType, isEnumType } from "graphql";
import { z } from "zod";
import { enumDefinition } from "../../../schema/enums";

const SCALARS: Record<string, z.ZodType> = {
  String: z.string(),
  ID: z.string(),
  Int: z.int32(),
  Float: z.number(),
  Boolean: z.boolean(),
  DateTimeISO: z.iso.datetime({
    offset: true,
    error: ({ input }) =>
      input === undefined ? undefined : "must be a time with its zone, such as 2026-01-31T09:00:00Z",
  }),
  JSONObject: z.record(z.string(), z.unknown()),
};

/** How a scalar or enum looks on the wire. */
export function leafSchema(type: GraphQLLeafType): z.ZodType {
  if (isEnumType(type))
    return z.enum(Object.values(enumDefinition(type.name).values).map(({ value }) => value));
  const schema = SCALARS[type.name];
  if (!schema) throw new Error(`The shim does not know the scalar ${type.name}.`);
  return schema;
}
