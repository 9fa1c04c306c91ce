import { randomUUID } from "node:crypto";
import type { AddressInfo } from "node:net";
import fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from "fastify";
import type { Services } from "../schema/context";
import { Refusal, toRefusal } from "../schema/errors";
import { sql } from "../store";
import { MAX_BODY_BYTES } from "./limits";
import { sendRestError } from "./rest/shim/errors";

function refusalOf(error: unknown, request: FastifyRequest, { log }: Services): Refusal {
  const { statusCode = 500, message } = error as { statusCode?: number; message: string };
  if (statusCode === 413) {
    return new Refusal(
      "PAYLOAD_TOO_LARGE",
      `The body must be at most ${request.routeOptions.bodyLimit} bytes.`,
    );
  }
  return statusCode < 500
    ? new Refusal("BAD_REQUEST", message)
    : toRefusal(error, log.child({ requestId: request.id }));
}

/** What the gateway's server and a subgraph's own have in common. */
export function createHttpServer(services: Services): FastifyInstance {
  function refuse(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
    const refusal = refusalOf(error, request, services);
    reply.header("x-request-id", request.id);
    if (request.routeOptions.url === "/graphql") reply.code(refusal.status).send({ errors: [refusal] });
    else sendRestError(reply, refusal);
  }

  const app = fastify({
    bodyLimit: MAX_BODY_BYTES,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 1024 },
    frameworkErrors: refuse,
    return503OnClosing: false,
    genReqId({ headers: { "x-request-id": given } }) {
      return typeof given === "string" && /^[\w-]{1,64}$/.test(given) ? given : randomUUID();
    },
  });
  // Routes parse for themselves, since a missing credential or scope comes before a fault in the body.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "string" }, (_request, body, done) => done(null, body));
  app.setErrorHandler(refuse);
  app.setNotFoundHandler((request, reply) =>
    refuse(new Refusal("NOT_FOUND", "No such route."), request, reply),
  );
  app.addHook("onRequest", (request, reply, done) => {
    reply.headers({
      "x-request-id": request.id,
      "x-content-type-options": "nosniff",
      "cache-control": "no-store",
    });
    done();
  });

  app.get("/healthz", () => ({ status: "ok" }));
  app.get("/readyz", async () => {
    await services.store.run(sql`SELECT 1`);
    return { status: "ok" };
  });
  return app;
}

/** Returns the address, with the port that was taken. */
export async function listen(app: FastifyInstance, host: string, port: number): Promise<string> {
  await app.listen({ host, port }).catch((error: NodeJS.ErrnoException) => {
    throw new Error(
      error.code === "EADDRINUSE"
        ? `Port ${port} on ${host} is in use. Stop what uses it, or choose another with --port.`
        : `Cannot listen on ${host}:${port}: ${error.message}`,
    );
  });
  return `http://${host.includes(":") ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`;
}
