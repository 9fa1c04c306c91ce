// type-graphql's decorators with the description made mandatory, so that introspection explains everything.
import "reflect-metadata";
import * as TypeGraphQL from "type-graphql";
import type { RequestContext } from "./context";

export { Ctx, Directive, Float, ID, Int, Resolver, Root } from "type-graphql";
export { DateTimeISOResolver as DateTime, JSONObjectResolver as JSONObject } from "graphql-scalars";

type TypeOf = Parameters<typeof TypeGraphQL.Query>[0];
type ParameterDecorator = ReturnType<typeof TypeGraphQL.Args>;
type FieldDecorator = MethodDecorator & PropertyDecorator;

// Frozen, since it is shared and some decorators, such as TypeORM's, write to their options.
export const OPTIONAL = Object.freeze({ nullable: true } as const);

interface Options {
  nullable?: true;
  /** The GraphQL name, where it differs from the property's. */
  name?: string;
  defaultValue?: unknown;
}

export function ObjectType(
  description: string,
  options: { name?: string; implements?: TypeGraphQL.ClassType } = {},
): ClassDecorator {
  const { name, ...rest } = options;
  return (target) => TypeGraphQL.ObjectType(name ?? target.name, { description, ...rest })(target);
}

/** `resolveType` gives the name of a value's own type. */
export function InterfaceType<Value>(
  description: string,
  resolveType: (value: Value) => string,
): ClassDecorator {
  return TypeGraphQL.InterfaceType({ description, resolveType });
}

export function InputType(description: string): ClassDecorator {
  return TypeGraphQL.InputType({ description });
}

export function Field(type: TypeOf, description: string, options?: Options): FieldDecorator {
  return TypeGraphQL.Field(type, { description, ...options });
}

export function FieldResolver(type: TypeOf, description: string, options?: Options): MethodDecorator {
  return TypeGraphQL.FieldResolver(type, { description, ...options });
}

export function Query(type: TypeOf, description: string, options?: Options): MethodDecorator {
  return TypeGraphQL.Query(type, { description, ...options });
}

export function Mutation(type: TypeOf, description: string, options?: Options): MethodDecorator {
  return TypeGraphQL.Mutation(type, { description, ...options });
}

/** The method that it decorates gets each value of the stream as its `@Root()`. */
export function Subscription<Args>(
  type: TypeOf,
  description: string,
  open: (ctx: RequestContext, args: Args) => AsyncIterable<unknown> | Promise<AsyncIterable<unknown>>,
): MethodDecorator {
  return TypeGraphQL.Subscription(type, {
    description,
    subscribe: ({ context, args }) => open(context, args),
  });
}

export function Arg(name: string, type: TypeOf, description: string, options?: Options): ParameterDecorator {
  return TypeGraphQL.Arg(name, type, { description, ...options });
}

/** The one argument of a mutation. */
export function Input(type: TypeOf): ParameterDecorator {
  return Arg("input", type, "What to do.");
}

export function Args(type: TypeOf): ParameterDecorator {
  return TypeGraphQL.Args(type);
}

export const ArgsType = TypeGraphQL.ArgsType;

/** Marks a federated entity, or another subgraph's reference to it. It needs an access rule too. */
export function Key(): ClassDecorator {
  return TypeGraphQL.Directive('@key(fields: "id")');
}

/** Marks a value type that several subgraphs return. */
export function Shareable(): ClassDecorator {
  return TypeGraphQL.Directive("@shareable");
}
