import { ApolloServer, type ApolloServerPlugin, HeaderMap } from "@apollo/server";
import * as disabled from "@apollo/server/plugin/disabled";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { type ExecutionResult, GraphQLError, type GraphQLFormattedError } from "graphql";
import { isCaller, isRunner } from "../schema/access/viewer";
import type { RequestContext } from "../schema/context";
import { isErrorCode, ApiError, toApiError } from "../schema/errors";
import { sendCookie } from "./authentication";
import type { GatewayContext } from "./data-sources";
import type { Gateway } from "./gateway";
import type { Variables } from "./graph";
import { bodyTooLarge } from "./http";
import { parseJson } from "./json-body";
import { MAX_BODY_BYTES, MAX_RULES_BODY_BYTES } from "./limits";
import { costOfBody } from "./limits/fair-share";
import { findOutage, withoutVariableValues } from "./public-errors";

interface Sent {
  query: string;
  operationName?: string;
  variables?: Variables;
}

/** The graph has made its own errors fit to be seen, so any other is about the request. */
function formatError({
  extensions: { code, details } = {},
  ...error
}: GraphQLFormattedError): GraphQLFormattedError {
  if (isErrorCode(code)) return { ...error, extensions: { code, details } };
  return { ...error, message: withoutVariableValues(error.message), extensions: { code: "BAD_REQUEST" } };
}

/** GraphQL over HTTP gives 200 for any well-formed request to a client that accepts only plain JSON. */
function statusOfFaultyQuery(accept: string = ""): number {
  return accept.toLowerCase().includes("application/graphql-response+json") ? 400 : 200;
}

const statusCodes: ApolloServerPlugin<GatewayContext> = {
  requestDidStart: async () => ({
    async willSendResponse({ request, source, response: { body, http } }) {
      if (body.kind !== "single") return;
      const { data, errors } = body.singleResult;
      if (findOutage(errors)) {
        http.status = 503;
        http.headers.set("retry-after", "1");
      } else if (source && data === undefined && (http.status ?? 400) === 400) {
        http.status = statusOfFaultyQuery(request.http?.headers.get("accept"));
      }
    },
  }),
};

async function execute(
  { operations, graph }: Gateway,
  sent: Sent,
  ctx: RequestContext,
): Promise<ExecutionResult> {
  try {
    const operation = operations.prepare(sent.query, sent.operationName);
    if (operation.definition.operation === "subscription")
      throw new ApiError("BAD_REQUEST", "Subscriptions need a WebSocket, with the graphql-ws protocol.");
    return await graph.execute(operation, sent.variables ?? {}, ctx);
  } catch (error) {
    const refusal = toApiError(error, ctx.log);
    return refusal.code === "BAD_REQUEST" ? { errors: [refusal] } : { data: null, errors: [refusal] };
  }
}

/** Apollo Server speaks the protocol. The graph runs each operation, as on every other way in. */
function apolloServer(gateway: Gateway): ApolloServer<GatewayContext> {
  const { graph, services } = gateway;
  return new ApolloServer<GatewayContext>({
    gateway: {
      onSchemaLoadOrUpdate(tell) {
        tell({ apiSchema: graph.api, coreSupergraphSdl: graph.supergraphSdl });
        return () => {};
      },
      load: async () => ({
        executor: ({ request, context }) =>
          execute(gateway, request as Sent, (context as GatewayContext).ctx),
      }),
      stop: async () => {},
    },
    logger: services.log.child({ from: "apollo" }, { level: "warn" }),
    formatError,
    introspection: true,
    includeStacktraceInErrorResponses: false,
    persistedQueries: false,
    stopOnTerminationSignals: false,
    // A cookie changes nothing without X-Requested-With, and GET cannot mutate.
    csrfPrevention: false,
    plugins: [
      statusCodes,
      disabled.ApolloServerPluginCacheControlDisabled(),
      disabled.ApolloServerPluginLandingPageDisabled(),
      disabled.ApolloServerPluginSchemaReportingDisabled(),
      disabled.ApolloServerPluginUsageReportingDisabled(),
    ],
  });
}

const fits = (text: string = ""): boolean => Buffer.byteLength(text) <= MAX_BODY_BYTES;
const withoutRulesFile = (key: string, value: unknown): unknown =>
  key === "source" && typeof value === "string" ? "" : value;

/** Only a rules file, which only an admin has a use for, may take a body past the usual limit. */
function jsonBodyOf({ method, headers, body }: FastifyRequest, { viewer }: RequestContext): unknown {
  const isLarge = !fits(body as string | undefined);
  const isAdmin = isCaller(viewer) && (viewer.role === "owner" || viewer.role === "admin");
  if (isLarge && !isAdmin) throw bodyTooLarge(MAX_BODY_BYTES);
  const isJson = method === "POST" && headers["content-type"]?.toLowerCase().startsWith("application/json");
  const parsed = isJson ? parseJson(body) : undefined;
  if (isLarge && !fits(JSON.stringify(parsed, withoutRulesFile))) throw bodyTooLarge(MAX_BODY_BYTES);
  return parsed;
}

export async function mountGraphqlHttp(app: FastifyInstance, gateway: Gateway): Promise<void> {
  const server = apolloServer(gateway);
  await server.start();
  app.addHook("onClose", () => server.stop());

  app.route({
    method: ["GET", "POST"],
    url: "/graphql",
    bodyLimit: MAX_RULES_BODY_BYTES,
    async handler(request, reply) {
      const ctx = await gateway.contextFor(request);
      const { method, headers } = request;
      const body = jsonBodyOf(request, ctx);
      const { search, searchParams } = new URL(request.url, "http://gateway");
      const query: unknown = method === "POST" ? Object(body).query : searchParams.get("query");
      const name: unknown =
        method === "POST" ? Object(body).operationName : searchParams.get("operationName");
      const queryCost = gateway.operations.costOf(
        typeof query === "string" ? query : "",
        typeof name === "string" ? name : null,
      );
      await gateway.awaitTurn(request, ctx, queryCost + costOfBody(request.body, isRunner(ctx.viewer)));
      try {
        // Before Apollo Server, which would validate whatever it is given.
        if (typeof query === "string" && query !== "") gateway.limits.queries.check(query);
      } catch (error) {
        if (error instanceof ApiError || !(error instanceof GraphQLError)) throw error;
        return reply
          .code(statusOfFaultyQuery(headers.accept))
          .send({ errors: [formatError(error.toJSON())] });
      }

      const headerMap = new HeaderMap(Object.entries(headers).map(([name, value]) => [name, String(value)]));
      const response = await server.executeHTTPGraphQLRequest({
        context: async () => ({ ctx }),
        httpGraphQLRequest: { method, headers: headerMap, search, body },
      });
      if (response.body.kind !== "complete") throw new Error("Incremental delivery is not in the schema.");
      sendCookie(ctx, reply);
      return reply
        .code(response.status ?? 200)
        .headers(Object.fromEntries(response.headers))
        .send(response.body.string);
    },
  });
}
