import { createHash } from "node:crypto";
import { ApolloGateway, type GraphQLDataSource } from "@apollo/gateway";
import type { QueryPlan } from "@apollo/query-planner";
import { type DocumentNode, type ExecutionResult, GraphQLError, type GraphQLSchema, print } from "graphql";
import type { Logger } from "pino";
import { ApiError } from "../schema/errors";
import type { GatewayContext } from "./data-sources";

export type RunFederated = (
  variables: Record<string, unknown>,
  context: GatewayContext,
) => Promise<ExecutionResult>;

export interface Federation {
  api: GraphQLSchema;
  /** The document must be valid. It is planned at its first run. */
  prepare: (document: DocumentNode, operationName?: string) => RunFederated;
}

const PLAN_CACHE_MIB = 5;

/**
 * Apollo's gateway plans a subscription, but refuses to run that plan. As a sequence it completes one
 * event: the owning subgraph's part, and then the other subgraphs' fields.
 */
function planOneEvent({ queryPlan }: { queryPlan: QueryPlan }): void {
  const { node } = queryPlan;
  if (node?.kind !== "Subscription") return;
  queryPlan.node = { kind: "Sequence", nodes: [node.primary, ...(node.rest ? [node.rest] : [])] };
}

/** Starts Apollo's gateway, which runs the operations that need several subgraphs or a remote one. */
export async function loadFederation(
  supergraphSdl: string,
  dataSources: Map<string, GraphQLDataSource>,
  log: Logger,
): Promise<Federation> {
  // It would otherwise report to Apollo, and has no option for that.
  process.env.APOLLO_TELEMETRY_DISABLED = "true";
  const logger = log.child({ from: "apollo" }, { level: "warn" });
  const { schema, executor } = await new ApolloGateway({
    supergraphSdl,
    // Composition checked it, when the contracts were written.
    validateSupergraph: false,
    buildService: ({ name }) => dataSources.get(name) as GraphQLDataSource,
    experimental_didResolveQueryPlan: planOneEvent,
    experimental_approximateQueryPlanStoreMiB: PLAN_CACHE_MIB,
    logger,
  }).load();

  function prepare(document: DocumentNode, operationName?: string): RunFederated {
    const queryHash = createHash("sha256").update(print(document)).digest("hex");
    return async (variables, context) => {
      // The executor's type also asks for what only Apollo Server's plugins read.
      const request = {
        request: { operationName, variables },
        document,
        queryHash,
        context,
        logger,
        metrics: {},
      };
      try {
        return await executor(request as never);
      } catch (error) {
        // Only the planner throws, at an operation that it cannot plan.
        if (!(error instanceof GraphQLError)) throw error;
        return { errors: [new ApiError("BAD_REQUEST", error.message)] };
      }
    };
  }
  return { api: schema, prepare };
}
