import { initGraphQLTada } from "gql.tada";
import type { introspection } from "../generated/schema";

/** Parses an operation or fragment, and types its variables and result from schema/schema.graphql. */
export const graphql = initGraphQLTada<{
  introspection: introspection;
  disableMasking: true;
  scalars: { ID: string; DateTimeISO: string; JSONObject: Record<string, unknown> };
}>();

/** An enum or input type of the schema, by name: `Schema<"Role">`. */
export type Schema<Name extends Parameters<typeof graphql.scalar>[0]> = ReturnType<
  typeof graphql.scalar<Name>
>;

export type { ResultOf, TadaDocumentNode as Operation, VariablesOf } from "gql.tada";
