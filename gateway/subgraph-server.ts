import type { FastifyInstance } from "fastify";
import { graphql } from "graphql";
import { z } from "zod";
import { RequestContext, type Services } from "../schema/context";
import { ApiError } from "../schema/errors";
import { buildSubgraph, type SubgraphDefinition } from "../schema/subgraph";
import { forwardedFacts } from "./forwarding";
import { createHttpServer } from "./http";
import { parseJson } from "./json-body";
import { MAX_RUNNER_BODY_BYTES } from "./limits";
import { publicResult } from "./public-errors";

const operation = z.object({ query: z.string(), variables: z.record(z.string(), z.unknown()).nullish() });

/** One subgraph in a process of its own, for a gateway to call. */
export function createSubgraphServer(definition: SubgraphDefinition, services: Services): FastifyInstance {
  const { schema } = buildSubgraph(definition);
  const app = createHttpServer(services);
  // Room for the largest body that the gateway takes, and the query around it.
  app.post("/graphql", { bodyLimit: MAX_RUNNER_BODY_BYTES * 2 }, async (request) => {
    const body = operation.safeParse(parseJson(request.body)).data;
    if (!body) throw new ApiError("BAD_REQUEST", "Send a query and its variables.");
    const facts = {
      id: request.id,
      signal: AbortSignal.abort(),
      clientHasLeft: () => request.socket.destroyed,
      ...forwardedFacts(request.headers),
    };
    const ctx = await RequestContext.create(services, facts);
    const result = await graphql({
      schema,
      source: body.query,
      variableValues: body.variables,
      contextValue: ctx,
    });
    return { ...publicResult(result, ctx), extensions: { cookie: ctx.cookie } };
  });
  return app;
}
