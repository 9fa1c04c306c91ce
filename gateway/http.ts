import { randomUUID } from "node:crypto";
import { IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from "fastify";
import type { Services } from "../schema/context";
import { ApiError, toApiError } from "../schema/errors";
import type { GaugeQuery } from "../schema/subgraph";
import { MAX_BODY_BYTES, REQUEST_TIMEOUT_MS } from "./limits";
import { limitsHit } from "./monitoring/metrics";
import { observeRequests } from "./monitoring/observe";
import { mountMonitoring } from "./monitoring/routes";
import { sendRestError, setRetryAfter } from "./rest/shim/errors";

/**
 * Node takes every request with an Upgrade header away from the routes. Java's client and `curl --http2`
 * offer h2c on ordinary requests, which must be answered as if they had not.
 */
class Incoming extends IncomingMessage {
  private offersUpgrade?: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade === true && this.headers.upgrade?.toLowerCase() === "websocket";
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered;
  }
}

export function bodyTooLarge(limit: number): ApiError {
  limitsHit.inc({ limit: "body" });
  return new ApiError("PAYLOAD_TOO_LARGE", `The body must be at most ${limit} bytes.`);
}

function refusalOf(error: unknown, request: FastifyRequest, { log }: Services): ApiError {
  const { statusCode = 500, message } = error as { statusCode?: number; message: string };
  if (statusCode === 413) return bodyTooLarge(request.routeOptions.bodyLimit);
  return statusCode < 500
    ? new ApiError("BAD_REQUEST", message)
    : toApiError(error, log.child({ requestId: request.id }));
}

/** What the gateway's server and a subgraph's own have in common. */
export function createHttpServer(services: Services, gauges: GaugeQuery[] = []): FastifyInstance {
  function refuse(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
    const refusal = refusalOf(error, request, services);
    reply.header("x-request-id", request.id);
    // Fastify would hang up on a body that is too large, and a client that is still sending would never hear why.
    if (refusal.code === "PAYLOAD_TOO_LARGE") reply.removeHeader("connection");
    if (request.routeOptions.url !== "/graphql") return sendRestError(reply, refusal);
    setRetryAfter(reply, refusal);
    reply.code(refusal.status).send({ errors: [refusal] });
  }

  const app = fastify({
    bodyLimit: MAX_BODY_BYTES,
    http: { IncomingMessage: Incoming },
    requestTimeout: REQUEST_TIMEOUT_MS,
    trustProxy: services.settings.TRUSTED_PROXIES.join() || false,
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
    refuse(new ApiError("NOT_FOUND", "No such route."), request, reply),
  );
  app.addHook("onRequest", (request, reply, done) => {
    reply.headers({
      "x-request-id": request.id,
      "x-content-type-options": "nosniff",
      "cache-control": "no-store",
    });
    done();
  });

  observeRequests(app, services.log);
  mountMonitoring(app, services, gauges);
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
