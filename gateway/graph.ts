import { operationFromDocument, type Schema, Supergraph } from "@apollo/federation-internals";
import type { GraphQLDataSource } from "@apollo/gateway";
import { executeQueryPlan } from "@apollo/gateway/dist/executeQueryPlan";
import { buildOperationContext, type OperationContext } from "@apollo/gateway/dist/operationContext";
import { type PlanNode, type QueryPlan, QueryPlanner } from "@apollo/query-planner";
import {
  createSourceEventStream,
  type DocumentNode,
  execute,
  type ExecutionResult,
  getVariableValues,
  type GraphQLSchema,
  parse,
  type SelectionNode,
} from "graphql";
import { Rule } from "../schema/access";
import type { RequestContext } from "../schema/context";
import type { Settings } from "../schema/settings";
import type { Subgraph } from "../schema/subgraph";
import { readContract } from "./contracts";
import { type GatewayContext, LocalSubgraph, RemoteSubgraph } from "./data-sources";
import { publicResult } from "./public-errors";
import { remoteUrl } from "./subgraphs";

export type Variables = Record<string, unknown>;

export interface PreparedOperation {
  document: DocumentNode;
  context: OperationContext;
  plan: QueryPlan;
}

/** Stands in a plan for the subgraph whose subscription has produced an event. */
const EVENT_SOURCE = "event";
/** The plan of an operation that asks only about the schema. */
const INTROSPECTION: QueryPlan = { kind: "QueryPlan" };

/** The supergraph: runs operations that are planned once and used often, and subscriptions. */
export class Graph {
  readonly supergraphSdl = readContract("supergraph.graphql");
  readonly api: GraphQLSchema;
  readonly dataSources: Record<string, GraphQLDataSource> = {};
  private readonly federatedApi: Schema;
  private readonly supergraph: GraphQLSchema;
  private readonly planner: QueryPlanner;

  constructor(
    private readonly subgraphs: Subgraph[],
    settings: Settings,
  ) {
    const supergraph = Supergraph.build(this.supergraphSdl);
    this.federatedApi = supergraph.apiSchema();
    this.api = this.federatedApi.toGraphQLJSSchema();
    this.supergraph = supergraph.schema.toGraphQLJSSchema();
    this.planner = new QueryPlanner(supergraph);
    for (const { name, schema } of subgraphs) {
      const url = remoteUrl(name, settings);
      this.dataSources[name] = url ? new RemoteSubgraph(url) : new LocalSubgraph(schema);
    }
  }

  /** The document must be valid. */
  prepare(document: DocumentNode, operationName?: string): PreparedOperation {
    const context = buildOperationContext({ schema: this.api, operationDocument: document, operationName });
    // The planner's own model of introspection is out of date, and would refuse `isOneOf`.
    if (context.operation.selectionSet.selections.every(isIntrospection))
      return { document, context, plan: INTROSPECTION };
    return {
      document,
      context,
      plan: this.planner.buildQueryPlan(
        operationFromDocument(this.federatedApi, document, { operationName }),
      ),
    };
  }

  /** The rule of the operation's first field. */
  rootRule({ context: { operation } }: PreparedOperation): Rule | null {
    const [field] = operation.selectionSet.selections;
    const name = field && "name" in field ? field.name.value : "";
    const fields = this.subgraphs.map(
      ({ schema }) => schema.getRootType(operation.operation)?.getFields()[name],
    );
    return Rule.of(fields.find(Boolean)?.astNode);
  }

  async execute(
    operation: PreparedOperation,
    variables: Variables,
    ctx: RequestContext,
  ): Promise<ExecutionResult> {
    if (operation.plan === INTROSPECTION)
      return publicResult(
        await execute({ schema: this.api, ...executionArgs(operation, variables, ctx) }),
        ctx,
      );
    const { node } = operation.plan;
    const source = node?.kind === "Fetch" && this.dataSources[node.serviceName];
    // With one subgraph to ask, and that one in this process, there is nothing to merge.
    const result =
      source instanceof LocalSubgraph && !asksAboutSchema(operation)
        ? await execute({ schema: source.schema, ...executionArgs(operation, variables, ctx) })
        : await this.runPlan(operation, variables, ctx, this.dataSources);
    return publicResult(result, ctx);
  }

  /**
   * Apollo's gateway has no subscriptions. So the owning subgraph's runs here, wherever its other fields
   * do, and the rest of the plan completes each event. The stream ends when the request's signal aborts.
   */
  async subscribe(
    operation: PreparedOperation,
    variables: Variables,
    ctx: RequestContext,
  ): Promise<AsyncGenerator<ExecutionResult> | ExecutionResult> {
    const { node } = operation.plan;
    const schema = this.subgraphs.find(
      ({ name }) => node?.kind === "Subscription" && name === node.primary.serviceName,
    )?.schema;
    if (node?.kind !== "Subscription" || !schema) throw new Error("The operation is not a subscription.");

    const ownPart = node.rest ? { document: parse(node.primary.operation), operationName: undefined } : {};
    const args = { schema, ...executionArgs(operation, variables, ctx), ...ownPart };
    const events = await createSourceEventStream(args);
    if (!(Symbol.asyncIterator in events)) return publicResult(events, ctx);

    const steps: PlanNode[] = [
      { ...node.primary, serviceName: EVENT_SOURCE },
      ...(node.rest ? [node.rest] : []),
    ];
    const completion: PreparedOperation = {
      ...operation,
      plan: { kind: "QueryPlan", node: { kind: "Sequence", nodes: steps } },
    };
    const complete = async (event: unknown): Promise<ExecutionResult> => {
      const eventCtx = ctx.fork();
      const own = publicResult(
        await execute({ ...args, rootValue: event, contextValue: eventCtx }),
        eventCtx,
      );
      if (!node.rest) return own;
      const sources = { ...this.dataSources, [EVENT_SOURCE]: { process: async () => own } };
      return publicResult(await this.runPlan(completion, variables, eventCtx, sources), eventCtx);
    };
    return (async function* () {
      for await (const event of events) yield await complete(event);
    })();
  }

  private async runPlan(
    { plan, context }: PreparedOperation,
    variables: Variables,
    ctx: RequestContext,
    sources: Record<string, GraphQLDataSource>,
  ): Promise<ExecutionResult> {
    const { errors } = getVariableValues(this.api, context.operation.variableDefinitions ?? [], variables);
    if (errors) return { errors };
    // The executor notes a subgraph's errors in `metrics`, and throws if that is missing.
    const request = { request: { variables }, context: { ctx } satisfies GatewayContext, metrics: {} };
    return executeQueryPlan(plan, sources, request as never, context, this.supergraph, this.federatedApi);
  }
}

function executionArgs(
  { document, context }: PreparedOperation,
  variableValues: Variables,
  contextValue: RequestContext,
): {
  document: DocumentNode;
  operationName?: string;
  variableValues: Variables;
  contextValue: RequestContext;
} {
  return { document, operationName: context.operation.name?.value, variableValues, contextValue };
}

function isIntrospection(selection: SelectionNode): boolean {
  return selection.kind === "Field" && selection.name.value.startsWith("__");
}

/** A subgraph would answer such a question about itself, and not about the supergraph. */
function asksAboutSchema({ context }: PreparedOperation): boolean {
  return context.operation.selectionSet.selections.some(
    (selection) => selection.kind !== "Field" || isIntrospection(selection),
  );
}
