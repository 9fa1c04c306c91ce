// Derives what a route answers from its operation's selections.
import {
  assertCompositeType,
  type DocumentNode,
  type FieldNode,
  type GraphQLCompositeType,
  type GraphQLOutputType,
  type GraphQLSchema,
  isEnumType,
  isLeafType,
  isListType,
  isNonNullType,
  Kind,
  type OperationDefinitionNode,
  type SelectionNode,
  valueFromASTUntyped,
  visit,
} from "graphql";
import { z } from "zod";
import { enumDefinition } from "../../../schema/enums";
import { snakeCase, type WireObject } from "./route";
import { leafSchema } from "./scalars";

export interface ResponseShape {
  schema: z.ZodType;
  convert: (value: unknown) => unknown;
}

/** One key of a wire object, and how to get its value from the GraphQL object. Undefined leaves it out. */
interface Property {
  key: string;
  schema: z.ZodType;
  read: (source: WireObject) => unknown;
}

const SHAPING_DIRECTIVES = ["flatten", "pluck", "omitNull", "nest", "literal"];

export function withoutShaping(document: DocumentNode): DocumentNode {
  return visit(document, {
    Directive: ({ name }) => (SHAPING_DIRECTIVES.includes(name.value) ? null : undefined),
  });
}

function has(node: SelectionNode, directive: string): boolean {
  return node.directives?.some(({ name }) => name.value === directive) ?? false;
}

function argumentOf(node: SelectionNode, directive: string): unknown {
  const argument = node.directives?.find(({ name }) => name.value === directive)?.arguments?.[0];
  return argument && valueFromASTUntyped(argument.value);
}

function objectShape(properties: Property[]): ResponseShape {
  return {
    schema: z.object(Object.fromEntries(properties.map(({ key, schema }) => [key, schema]))),
    convert(source) {
      const wire: WireObject = {};
      for (const { key, read } of properties) wire[key] = read(source as WireObject);
      return wire;
    },
  };
}

function valueShape(type: GraphQLOutputType, node: FieldNode): ResponseShape {
  if (isNonNullType(type)) return presentShape(type.ofType, node);
  const { schema, convert } = presentShape(type, node);
  return { schema: schema.nullable(), convert: (value) => (value === null ? null : convert(value)) };
}

function presentShape(type: GraphQLOutputType, node: FieldNode): ResponseShape {
  if (isListType(type)) {
    const item = valueShape(type.ofType, node);
    return { schema: z.array(item.schema), convert: (list) => (list as unknown[]).map(item.convert) };
  }
  if (isLeafType(type)) {
    const values = isEnumType(type) && enumDefinition(type.name).values;
    return {
      schema: leafSchema(type),
      convert: (value) => (values ? values[value as string]?.value : value),
    };
  }
  const properties = propertiesOf(node.selectionSet?.selections ?? [], assertCompositeType(type));
  const [only] = properties;
  if (!only || !has(node, "pluck")) return objectShape(properties);
  return { schema: only.schema, convert: (source) => only.read(source as WireObject) };
}

function fieldProperties(node: FieldNode, parent: GraphQLCompositeType): Property[] {
  const name = (node.alias ?? node.name).value;
  const key = snakeCase(name);
  if (has(node, "literal")) {
    const value = argumentOf(node, "literal") as z.core.util.Literal;
    return [{ key, schema: z.literal(value), read: () => value }];
  }
  const field = "getFields" in parent ? parent.getFields()[node.name.value] : undefined;
  if (!field) throw new Error(`${parent.name} has no field ${node.name.value}.`);
  const conditional = has(node, "include") || has(node, "skip");

  if (has(node, "flatten")) {
    const required = isNonNullType(field.type);
    const type = assertCompositeType(isNonNullType(field.type) ? field.type.ofType : field.type);
    return propertiesOf(node.selectionSet?.selections ?? [], type).map((inner) => ({
      key: inner.key,
      schema: required && !conditional ? inner.schema : inner.schema.optional(),
      read: (source) => (source[name] ? inner.read(source[name] as WireObject) : undefined),
    }));
  }

  const omitNull = has(node, "omitNull");
  const { schema, convert } = valueShape(field.type, node);
  const described = schema.describe(field.description?.split("\n\nAccess:")[0] ?? "");
  const read = (source: WireObject): unknown =>
    source[name] === undefined || (omitNull && source[name] === null) ? undefined : convert(source[name]);
  return [{ key, schema: omitNull || conditional ? described.optional() : described, read }];
}

function propertiesOf(selections: readonly SelectionNode[], parent: GraphQLCompositeType): Property[] {
  return selections.flatMap((node) => {
    if (node.kind === Kind.FIELD) return fieldProperties(node, parent);
    if (node.kind !== Kind.INLINE_FRAGMENT || !has(node, "nest"))
      throw new Error("A route's only fragment is @nest.");
    const { schema, convert } = objectShape(propertiesOf(node.selectionSet.selections, parent));
    return [{ key: String(argumentOf(node, "nest")), schema, read: convert }];
  });
}

/** Converts the operation's `data`. It gives null when the one root field is null. */
export function responseShape(operation: OperationDefinitionNode, api: GraphQLSchema): ResponseShape {
  const { selections } = operation.selectionSet;
  const properties = propertiesOf(selections, assertCompositeType(api.getRootType(operation.operation)));
  const [root] = selections;
  const [only] = properties;
  if (!only || selections.length > 1 || root?.kind !== Kind.FIELD || root.alias)
    return objectShape(properties);
  const schema = only.schema instanceof z.ZodNullable ? (only.schema.unwrap() as z.ZodType) : only.schema;
  return { schema, convert: (data) => only.read(data as WireObject) };
}
