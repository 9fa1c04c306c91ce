import { buildSubgraphSchema } from "@apollo/subgraph";
import { printSchemaWithDirectives } from "@graphql-tools/utils";
import {
  type ArgumentNode,
  type DefinitionNode,
  type DirectiveNode,
  type DocumentNode,
  type FieldDefinitionNode,
  getNamedType,
  GraphQLSchema,
  isEnumType,
  isObjectType,
  Kind,
  type ObjectTypeDefinitionNode,
  parse,
  printSchema,
  visit,
} from "graphql";
import { buildSchemaSync, type ClassType, createResolversMap, getMetadataStorage } from "type-graphql";
import type { Sql, Sweep } from "../store";
import { ACCESS_DIRECTIVES } from "./access/directives";
import { enforceRules, type LoadEntity, referenceResolver } from "./access/enforce";
import { Rule } from "./access/rule";
import { applyChecks } from "./checks";
import type { Services } from "./context";
import { SCHEMA_DESCRIPTION } from "./description";

export type SubgraphName = "access-control" | "agents" | "sessions" | "approvals";

/** A gauge for /metrics. Each row of the query has a `value`, and a column for each label. */
export interface GaugeQuery {
  name: string;
  help: string;
  labelNames?: string[];
  query: Sql;
}

export interface SubgraphDefinition {
  name: SubgraphName;
  resolvers: [ClassType, ...ClassType[]];
  /** Types that no field names, such as an interface's implementations or another subgraph's entity. */
  orphanedTypes?: ClassType[];
  /** How to load each entity by id. One that is left out stays `{ id }`. Its rule has been checked. */
  entities?: Record<string, LoadEntity>;
  sweeps?: Sweep<Services>[];
  gauges?: GaugeQuery[];
}

export interface Subgraph extends SubgraphDefinition {
  typeDefs: DocumentNode;
  schema: GraphQLSchema;
}

function preamble(plain: GraphQLSchema): DefinitionNode[] {
  const directives = ACCESS_DIRECTIVES.map(({ definition }) => definition);
  const names = directives.map(({ name }) => `"@${name}"`);
  const roots = [plain.getQueryType(), plain.getMutationType(), plain.getSubscriptionType()];
  const document = parse(`
    ${JSON.stringify(SCHEMA_DESCRIPTION)}
    schema
      @link(url: "https://specs.apollo.dev/federation/v2.9", import: ["@key", "@shareable", "@composeDirective"])
      @link(url: "https://countersign.example/access/v1.0", import: [${names.join()}])
      ${names.map((name) => `@composeDirective(name: ${name})`).join(" ")}
    { ${roots.map((root) => (root ? `${root.name.toLowerCase()}: ${root.name}` : "")).join(" ")} }
    ${printSchema(new GraphQLSchema({ directives }))}`);
  return document.definitions.filter(
    (definition) => definition.kind !== Kind.ENUM_TYPE_DEFINITION || !plain.getType(definition.name.value),
  );
}

/** Introspection hides directives, so a guarded field's description ends with its rule. */
function withRuleDescribed<Node extends FieldDefinitionNode | ObjectTypeDefinitionNode>(node: Node): Node {
  const rule = Rule.of(node);
  if (!rule) return node;
  const value = `${node.description?.value}\n\n${rule.describe()}`;
  return { ...node, description: { kind: Kind.STRING, value, block: true } };
}

/** The printer does not know our directives, and so prints their enum values as strings. */
function withEnumValues(node: DirectiveNode): DirectiveNode {
  const known = ACCESS_DIRECTIVES.find(({ definition }) => definition.name === node.name.value)?.definition
    .args;
  const isEnum = (argument: ArgumentNode): boolean =>
    isEnumType(getNamedType(known?.find(({ name }) => name === argument.name.value)?.type));
  return visit(node, {
    Argument: (argument) => (isEnum(argument) ? undefined : false),
    StringValue: ({ value }) => ({ kind: Kind.ENUM, value }),
  });
}

const ROOT_DESCRIPTIONS: Record<string, string> = {
  Query: "Reads. Each field says who may use it.",
  Mutation: "Changes. Each field says who may use it.",
  Subscription: "Streams, over graphql-ws. One ends when its viewer loses access.",
};

function typeDefsOf(plain: GraphQLSchema): DocumentNode {
  const types = visit(parse(printSchemaWithDirectives(plain)), {
    SchemaDefinition: () => null,
    Directive: { leave: withEnumValues },
    FieldDefinition: { leave: withRuleDescribed },
    ObjectTypeDefinition: {
      leave: (node) => {
        const value = ROOT_DESCRIPTIONS[node.name.value];
        return value ? { ...node, description: { kind: Kind.STRING, value } } : withRuleDescribed(node);
      },
    },
  });
  return { kind: Kind.DOCUMENT, definitions: [...preamble(plain), ...types.definitions] };
}

type ResolverMap = Record<string, Record<string, unknown>>;

function resolversOf(plain: GraphQLSchema, { entities = {} }: SubgraphDefinition): ResolverMap {
  const resolvers = createResolversMap(plain) as ResolverMap;
  const { fieldResolvers, fields: properties } = getMetadataStorage();
  const renamed = properties.filter(({ name, schemaName }) => name !== schemaName);
  const computed = new Set([...fieldResolvers, ...renamed].map(({ schemaName }) => schemaName));
  for (const type of Object.values(plain.getTypeMap()).filter(isObjectType)) {
    const fields = resolvers[type.name];
    if (!fields || type.name in ROOT_DESCRIPTIONS) continue;
    // type-graphql sends even a plain property through its middleware. The default resolver is faster.
    for (const name of Object.keys(fields)) if (!computed.has(name)) delete fields[name];
    const rule = Rule.of(type.astNode);
    if (rule) fields.__resolveReference = referenceResolver(rule, entities[type.name]);
  }
  return resolvers;
}

const noPubSub = {
  publish: (): void => {},
  subscribe: (): never => {
    throw new Error("A subscription reads its own rows.");
  },
};

export function buildSubgraph(definition: SubgraphDefinition): Subgraph {
  const plain = buildSchemaSync({
    resolvers: definition.resolvers,
    orphanedTypes: definition.orphanedTypes ?? [],
    validateFn: applyChecks,
    pubSub: noPubSub,
    // Federation's directives are not defined yet. The subgraph is validated below.
    skipCheck: true,
  });
  const typeDefs = typeDefsOf(plain);
  const schema = buildSubgraphSchema({ typeDefs, resolvers: resolversOf(plain, definition) as never });
  enforceRules(schema);
  return { ...definition, typeDefs, schema };
}
