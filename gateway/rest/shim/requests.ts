// Derives what a route accepts from its operation's variables.
import {
  assertInputObjectType,
  assertInputType,
  getNullableType,
  type GraphQLInputType,
  type GraphQLSchema,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isListType,
  isNonNullType,
  type OperationDefinitionNode,
  typeFromAST,
} from "graphql";
import { z } from "zod";
import { enumName } from "../../../schema/enums";
import { invalid } from "../../../schema/errors";
import type { Variables } from "../../graph";
import { type Route, snakeCase, type WireObject } from "./route";
import { leafSchema } from "./scalars";

interface InputField {
  name: string;
  type: GraphQLInputType;
  description?: string | null;
  defaultValue?: unknown;
}

function valueSchema(type: GraphQLInputType): z.ZodType {
  if (!isNonNullType(type)) return presentSchema(type).nullable();
  return presentSchema(type.ofType);
}

function presentSchema(type: GraphQLInputType): z.ZodType {
  if (isListType(type)) return z.array(valueSchema(type.ofType));
  if (isLeafType(type)) return leafSchema(type);
  return z.strictObject(shapeOf(Object.values(assertInputObjectType(type).getFields()), valueSchema));
}

/** A query string has only text, and gives a list with commas. */
function textSchema(wrapped: GraphQLInputType): z.ZodType {
  const type = getNullableType(wrapped) as GraphQLInputType;
  const schema = presentSchema(type);
  const from = (convert: (text: string) => unknown): z.ZodType =>
    z.preprocess((value) => (typeof value === "string" ? convert(value.trim()) : value), schema);
  if (isListType(type)) return from((text) => text.split(/\s*,\s*/).filter(Boolean));
  if (String(type) === "Int") return from(Number);
  return String(type) === "Boolean" ? z.stringbool() : schema;
}

function shapeOf(
  fields: InputField[],
  schemaOf: (type: GraphQLInputType) => z.ZodType,
): Record<string, z.ZodType> {
  return Object.fromEntries(
    fields.map(({ name, type, description, defaultValue }) => {
      const schema =
        isNonNullType(type) && defaultValue === undefined ? schemaOf(type) : schemaOf(type).optional();
      return [snakeCase(name), description ? schema.describe(description) : schema];
    }),
  );
}

/** From a checked value on the wire to a variable's. */
type Convert = (value: never) => unknown;

function converterFor(wrapped: GraphQLInputType): Convert {
  const convert = presentConverter(getNullableType(wrapped) as GraphQLInputType);
  return (value) => (value === null ? null : convert(value));
}

function presentConverter(type: GraphQLInputType): Convert {
  if (isListType(type)) {
    const convertItem = converterFor(type.ofType);
    return (items: never[]) => items.map(convertItem);
  }
  if (isInputObjectType(type)) return fieldsConverter(Object.values(type.getFields()));
  return isEnumType(type) ? enumName : (value) => value;
}

function fieldsConverter(fields: InputField[]): (wire: WireObject) => Variables {
  const converters = fields.map(({ name, type }) => ({
    name,
    key: snakeCase(name),
    convert: converterFor(type),
  }));
  return (wire) => {
    const variables: Variables = {};
    for (const { name, key, convert } of converters)
      if (wire[key] !== undefined) variables[name] = convert(wire[key] as never);
    return variables;
  };
}

const idempotencyKey = z
  .string("is required")
  .min(1, "is required")
  .max(255, "must be at most 255 characters");

function parsed<Value>(schema: z.ZodType<Value>, value: unknown, ...prefix: string[]): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  // Options slow every parse, so only a faulty value gets them.
  const { error = result.error } = schema.safeParse(value, {
    error: ({ input }) => (input === undefined ? "is required" : undefined),
  });
  throw invalid(
    ...error.issues.flatMap((issue) => {
      const path = [...prefix, ...issue.path];
      return issue.code === "unrecognized_keys"
        ? issue.keys.map((key) => ({ path: [...path, key].join("."), message: "is not a known field" }))
        : [{ path: path.join("."), message: issue.message }];
    }),
  );
}

export class RequestShape {
  readonly pathNames: string[];
  readonly hasBody: boolean;
  /** The body or, where there is none, the query string. */
  readonly schema: z.ZodObject;
  private readonly ownVariables: (fields: WireObject) => Variables;
  private readonly inputOf: ((fields: WireObject) => Variables) | null;

  constructor(
    private readonly route: Route,
    operation: OperationDefinitionNode,
    api: GraphQLSchema,
  ) {
    const variables = (operation.variableDefinitions ?? []).map(({ variable, type, defaultValue }) => ({
      name: variable.name.value,
      type: assertInputType(typeFromAST(api, type)),
      defaultValue,
    }));
    const input = variables.find(
      ({ name, type }) => name === "input" && isInputObjectType(getNullableType(type)),
    );
    const own = variables.filter(
      (variable) => variable !== input && !route.extra?.derived.includes(variable.name),
    );
    const ofInput = input
      ? Object.values(assertInputObjectType(getNullableType(input.type)).getFields())
      : null;
    this.ownVariables = fieldsConverter(own);
    this.inputOf = ofInput && fieldsConverter(ofInput);
    this.pathNames = [...route.path.matchAll(/\{(\w+)\}/g)].map(([, name = ""]) => name);
    this.hasBody = route.method !== "GET" && route.method !== "DELETE";

    const fields = [...own, ...(ofInput ?? [])];
    const unused = this.pathNames.find(
      (pathName) => !fields.some(({ name }) => snakeCase(name) === pathName),
    );
    if (unused)
      throw new Error(`${route.method} ${route.path}: the operation has no variable for {${unused}}.`);
    const sent = fields.filter(
      ({ name }) => name !== "idempotencyKey" && !this.pathNames.includes(snakeCase(name)),
    );
    this.schema = z.strictObject({
      ...shapeOf(sent, this.hasBody ? valueSchema : textSchema),
      ...route.extra?.fields,
      ...(route.longPoll && { wait_seconds: z.number().min(0).max(route.longPoll.maxSeconds).nullish() }),
    });
  }

  /** Checks the request, and gives all its fields under their wire names. */
  read(sent: unknown, path: WireObject, keyHeader: unknown): WireObject {
    const key = this.route.idempotent && {
      idempotency_key: parsed(idempotencyKey, keyHeader, "Idempotency-Key"),
    };
    const checked = parsed(this.schema, sent);
    // The body as it came: zod's copy of a tool's input would lack a key named __proto__.
    return { ...(this.hasBody ? (sent as WireObject) : checked), ...path, ...key };
  }

  variables(fields: WireObject): Variables {
    const input = this.inputOf && { input: this.inputOf(fields) };
    return Object.assign(this.ownVariables(fields), input, this.route.extra?.adapt(fields));
  }
}
