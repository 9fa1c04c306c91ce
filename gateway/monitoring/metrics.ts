import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import type { GaugeQuery } from "../../schema/subgraph";
import { classifyFailure, type Store } from "../../store";

const registry = new Registry();
const registers = [registry];
collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 50 });

export const METRICS_TYPE = registry.contentType;

export const requestSeconds = new Histogram({
  name: "countersign_http_request_duration_seconds",
  help: "Time to answer a request. A long poll has waited=true.",
  labelNames: ["method", "route", "status", "waited"],
  buckets: [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 60],
  registers,
});

export const limitsHit = new Counter({
  name: "countersign_limits_hit_total",
  help: "Requests refused, and subscribers dropped, by each limit.",
  labelNames: ["limit"],
  registers,
});

export const openSockets = new Gauge({ name: "countersign_open_sockets", help: "WebSockets.", registers });

export const openWaits = new Gauge({
  name: "countersign_open_subscriptions",
  help: "Subscriptions, event streams and long polls.",
  registers,
});

export function processMetrics(): Promise<string> {
  return registry.metrics();
}

/** Read at the time of asking. With the database away they are left out, and never stale or zero. */
export async function storedMetrics(store: Store, gauges: GaugeQuery[]): Promise<string> {
  const stored = new Registry();
  const up = new Gauge({
    name: "countersign_database_up",
    help: "Whether the database answered.",
    registers: [stored],
  });
  try {
    await store.ping();
    for (const { name, help, labelNames = [], query } of gauges) {
      const rows = await store.rows<{ value: string }>(query);
      const gauge = new Gauge({ name: `countersign_${name}`, help, labelNames, registers: [stored] });
      for (const { value, ...labels } of rows) gauge.set(labels, Number(value));
    }
    up.set(1);
  } catch (error) {
    if (classifyFailure(error) !== "unavailable") throw error;
  }
  return stored.metrics();
}
