import type { GraphQLDataSource, GraphQLDataSourceProcessOptions } from "@apollo/gateway";
import {
  type DocumentNode,
  execute,
  type ExecutionArgs,
  type ExecutionResult,
  type FormattedExecutionResult,
  GraphQLError,
  type GraphQLFormattedError,
  type GraphQLSchema,
  parse,
} from "graphql";
import { LRUCache } from "lru-cache";
import type { RequestContext } from "../schema/context";
import { forwardedHeaders } from "./forwarding";
import { publicResult, subgraphUnavailable } from "./public-errors";

type Fetch = GraphQLDataSourceProcessOptions;
type Answer = ReturnType<GraphQLDataSource["process"]>;
export type Executor = (args: ExecutionArgs) => Promise<ExecutionResult> | ExecutionResult;

/** Apollo Server copies a context shallowly, which would lose the class, so ours is one property of it. */
export interface GatewayContext {
  ctx: RequestContext;
  /** Opens a subscription's stream, or resolves one of its events. */
  runSubscription?: Executor;
}

const documents = new LRUCache<string, DocumentNode>({
  maxSize: 1_000_000,
  sizeCalculation: (_, query) => query.length,
  memoMethod: (query) => parse(query, { noLocation: true }),
});

/** The planner wrote the query from a validated one, so it is not validated again. */
async function askLocal(schema: GraphQLSchema, { request, context }: Fetch, run: Executor): Answer {
  const { ctx } = context as GatewayContext;
  const document = documents.memo(request.query ?? "");
  return publicResult(
    await run({ schema, document, variableValues: request.variables, contextValue: ctx }),
    ctx,
  );
}

function revive({ message, path, extensions }: GraphQLFormattedError): GraphQLError {
  return new GraphQLError(message, { path, extensions });
}

// Longer than the classifier may take.
const SUBGRAPH_TIMEOUT_MS = 45_000;

async function askRemote(url: string, { request, context }: Fetch): Answer {
  const { ctx } = context as GatewayContext;
  try {
    const response = await fetch(new URL("/graphql", url), {
      method: "POST",
      headers: forwardedHeaders(ctx.request),
      body: JSON.stringify({ query: request.query, variables: request.variables }),
      signal: AbortSignal.timeout(SUBGRAPH_TIMEOUT_MS),
    });
    if (!response.ok)
      throw new Error(`It answered ${response.status}: ${(await response.text()).slice(0, 200)}`);
    const { data, errors, extensions } = (await response.json()) as FormattedExecutionResult;
    Object.assign(ctx.cookie, extensions?.cookie);
    return { data, errors: errors?.map(revive) };
  } catch (error) {
    const { message, cause } = error as Error;
    ctx.log.warn({ cause: String(cause ?? message), url }, "a subgraph cannot be reached");
    return { errors: [subgraphUnavailable()] };
  }
}

/** `url` is where the subgraph runs apart, if it does. Its subscriptions run in this process all the same. */
export function dataSourceOf(schema: GraphQLSchema, url: string | undefined): GraphQLDataSource {
  return {
    process(fetch: Fetch): Answer {
      const { runSubscription } = fetch.context as GatewayContext;
      if (runSubscription && fetch.request.query?.startsWith("subscription"))
        return askLocal(schema, fetch, runSubscription);
      return url ? askRemote(url, fetch) : askLocal(schema, fetch, execute);
    },
  };
}
