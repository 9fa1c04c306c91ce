import type { FastifyInstance } from "fastify";
import { LRUCache } from "lru-cache";
import { isSecret } from "../../schema/authentication";
import type { Services } from "../../schema/context";
import { ApiError } from "../../schema/errors";
import type { GaugeQuery } from "../../schema/subgraph";
import { bearerCredential } from "../authentication";
import { METRICS_TYPE, processMetrics, storedMetrics } from "./metrics";

/** These are outside the rate limit: they matter most when the server is flooded. */
export const MONITORING_PATHS = ["/healthz", "/readyz", "/metrics"];

const FIGURES_KEPT_MS = 1000;

export function mountMonitoring(app: FastifyInstance, services: Services, gauges: GaugeQuery[]): void {
  const { store, settings } = services;
  // The route may be open to anyone, who must not be able to keep the database busy with it.
  const stored = new LRUCache<"text", string>({
    max: 1,
    ttl: FIGURES_KEPT_MS,
    fetchMethod: () => storedMetrics(store, gauges),
  });

  app.get("/healthz", () => ({ status: "ok" }));
  app.get("/readyz", async () => {
    await store.ping();
    return { status: "ok" };
  });
  app.get("/metrics", async ({ headers: { authorization = "" } }, reply) => {
    const given = bearerCredential(authorization)?.secret ?? "";
    if (settings.METRICS_TOKEN && !isSecret(given, settings.METRICS_TOKEN))
      throw new ApiError("UNAUTHORIZED", "Send METRICS_TOKEN as a bearer token.");
    return reply.type(METRICS_TYPE).send(`${await stored.fetch("text")}\n${await processMetrics()}`);
  });
}
