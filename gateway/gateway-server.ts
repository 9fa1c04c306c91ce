import cors from "@fastify/cors";
import type { FastifyInstance } from "fastify";
import type { Services } from "../schema/context";
import { mountConsole } from "./console";
import { readContract } from "./contracts";
import { Gateway } from "./gateway";
import { Graph } from "./graph";
import { mountGraphqlHttp } from "./graphql-http";
import { mountGraphqlWs } from "./graphql-ws";
import { createHttpServer } from "./http";
import { mountMcp } from "./mcp/mount";
import { mountAuditExport } from "./rest/audit-export";
import { ROUTES } from "./rest/routes";
import { mountEventStream } from "./rest/event-stream";
import { mountRoutes } from "./rest/shim/mount";
import { buildSubgraphs, SUBGRAPHS } from "./subgraphs";

export async function createGatewayServer(services: Services): Promise<FastifyInstance> {
  const gateway = new Gateway(services, await Graph.load(buildSubgraphs(), services));
  const app = createHttpServer(
    services,
    SUBGRAPHS.flatMap(({ gauges = [] }) => gauges),
  );
  app.addHook("preClose", async () => gateway.drain());
  if (services.settings.CORS_ORIGINS.length > 0) {
    // With no `credentials`, a browser sends these sites' requests without the cookie.
    await app.register(cors, {
      origin: services.settings.CORS_ORIGINS,
      methods: ["GET", "POST", "PUT", "PATCH", "DELETE"],
      exposedHeaders: ["x-request-id", "retry-after", "mcp-session-id"],
    });
  }
  app.addHook("onRequest", (request, _reply, done) => done(void gateway.admit(request)));

  await mountGraphqlHttp(app, gateway);
  mountGraphqlWs(app, gateway);
  mountRoutes(app, gateway, ROUTES);
  mountEventStream(app, gateway);
  mountAuditExport(app, gateway);
  mountMcp(app, gateway);
  app.get("/schema.graphql", (_, reply) =>
    reply.type("text/plain; charset=utf-8").send(readContract("schema.graphql")),
  );
  app.get("/v1/openapi.json", (_, reply) =>
    reply.type("application/json").send(readContract("openapi.json")),
  );
  await mountConsole(app);
  return app;
}
