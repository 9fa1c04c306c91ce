import { composeServices } from "@apollo/composition";
import { type ASTNode, parse, print, visit } from "graphql";
import { rulesJsonSchema } from "../policy/team-rules";
import type { Contract } from "./contracts";
import { ROUTES } from "./rest/routes";
import { openApiDocument } from "./rest/shim/openapi";
import { buildSubgraphs } from "./subgraphs";

/** The supergraph without federation's own parts: the API, with our directives left in. */
function publishedSdl(supergraphSdl: string): string {
  const isFederations = (node: ASTNode): boolean =>
    "name" in node &&
    (node.kind.startsWith("Directive") ? /^(join__|link$)/ : /^(join|link)__/).test(node.name?.value ?? "");
  return `${print(visit(parse(supergraphSdl), { enter: (node) => (isFederations(node) ? null : undefined) }))}\n`;
}

export function composeContracts(): Record<Contract, string> {
  const composition = composeServices(
    buildSubgraphs().map(({ name, typeDefs }) => ({ name, typeDefs, url: name })),
  );
  if (composition.errors) throw new Error(composition.errors.map(({ message }) => message).join("\n"));
  const api = composition.schema.toAPISchema().toGraphQLJSSchema();
  return {
    "supergraph.graphql": `${composition.supergraphSdl}\n`,
    "schema.graphql": publishedSdl(composition.supergraphSdl),
    "openapi.json": `${JSON.stringify(openApiDocument(ROUTES, api), null, 1)}\n`,
    "rules.schema.json": `${JSON.stringify(rulesJsonSchema(), null, 1)}\n`,
  };
}
