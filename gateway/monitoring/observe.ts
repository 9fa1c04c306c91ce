import type { FastifyInstance } from "fastify";
import type { Level, Logger } from "pino";
import { requestSeconds } from "./metrics";

declare module "fastify" {
  interface FastifyReply {
    /** Set for a long poll or stream, which is meant to take its time. */
    waited: boolean;
  }
}

const SLOW_MS = 2000;

function levelOf(status: number, isSlow: boolean): Level {
  if (status >= 500 || isSlow) return "warn";
  // A flood of requests must not become a flood of lines. The metrics count it.
  return status >= 400 && status !== 429 ? "info" : "debug";
}

/** Measures every request, and logs it under its route's pattern: a real address may hold private text. */
export function observeRequests(app: FastifyInstance, log: Logger): void {
  app.decorateReply("waited", false);
  app.addHook("onResponse", (request, { statusCode: status, elapsedTime, waited }, done) => {
    const { method } = request;
    const route = request.routeOptions.url ?? "none";
    requestSeconds.observe({ method, route, status, waited: String(waited) }, elapsedTime / 1000);
    const level = levelOf(status, !waited && elapsedTime > SLOW_MS);
    if (log.isLevelEnabled(level)) {
      const ms = Math.round(elapsedTime);
      log[level]({ requestId: request.id, method, route, status, ms, address: request.ip }, "request");
    }
    done();
  });
}
