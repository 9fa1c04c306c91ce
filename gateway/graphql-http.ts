import { ApolloGateway } from "@apollo/gateway";
import { ApolloServer, type ApolloServerPlugin, HeaderMap } from "@apollo/server";
import * as disabled from "@apollo/server/plugin/disabled";
import type { FastifyInstance } from "fastify";
import type { GraphQLFormattedError } from "graphql";
import { isErrorCode } from "../schema/errors";
import { sendCookie } from "./credentials";
import type { GatewayContext } from "./data-sources";
import type { Gateway } from "./gateway";
import { parseJson } from "./json-body";
import { subgraphUnavailable, withoutVariableValues } from "./public-errors";

/** Subgraphs have made their own errors fit to be seen, so any other is Apollo's, about the request. */
function formatError({
  extensions: { code, details } = {},
  ...error
}: GraphQLFormattedError): GraphQLFormattedError {
  if (isErrorCode(code)) return { ...error, extensions: { code, details } };
  return { ...error, message: withoutVariableValues(error.message), extensions: { code: "BAD_REQUEST" } };
}

const failOnSilentNull: ApolloServerPlugin<GatewayContext> = {
  requestDidStart: async () => ({
    async willSendResponse({ response: { body } }) {
      if (body.kind !== "single") return;
      delete body.singleResult.extensions;
      if (body.singleResult.data === null) body.singleResult.errors ??= [subgraphUnavailable().toJSON()];
    },
  }),
};

function apolloServer({ graph, services }: Gateway): ApolloServer<GatewayContext> {
  // Otherwise Apollo's gateway reports usage to its makers.
  process.env.APOLLO_TELEMETRY_DISABLED = "true";
  const logger = services.log.child({ from: "apollo" }, { level: "warn" });
  const gateway = new ApolloGateway({
    supergraphSdl: graph.supergraphSdl,
    buildService: ({ name }) => graph.dataSources[name]!,
    __exposeQueryPlanExperimental: false,
    logger,
  });
  return new ApolloServer<GatewayContext>({
    gateway,
    logger,
    formatError,
    introspection: true,
    includeStacktraceInErrorResponses: false,
    persistedQueries: false,
    stopOnTerminationSignals: false,
    // A cookie changes nothing without X-Requested-With, and GET cannot mutate.
    csrfPrevention: false,
    plugins: [
      failOnSilentNull,
      disabled.ApolloServerPluginCacheControlDisabled(),
      disabled.ApolloServerPluginLandingPageDisabled(),
      disabled.ApolloServerPluginSchemaReportingDisabled(),
      disabled.ApolloServerPluginUsageReportingDisabled(),
    ],
  });
}

export async function mountGraphqlHttp(app: FastifyInstance, gateway: Gateway): Promise<void> {
  const server = apolloServer(gateway);
  await server.start();
  app.addHook("onClose", () => server.stop());

  app.route({
    method: ["GET", "POST"],
    url: "/graphql",
    async handler(request, reply) {
      const ctx = await gateway.contextFor(request);
      const isJson = request.headers["content-type"]?.toLowerCase().startsWith("application/json");
      const response = await server.executeHTTPGraphQLRequest({
        context: async () => ({ ctx }),
        httpGraphQLRequest: {
          method: request.method,
          headers: new HeaderMap(
            Object.entries(request.headers).map(([name, value]) => [name, String(value)]),
          ),
          search: new URL(request.url, "http://gateway").search,
          body: isJson ? parseJson(request.body) : undefined,
        },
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
