import type { GaugeQuery } from "../../schema";
import { sql } from "../../store";
import { claimable } from "./leases/claim-turn";

export const gauges: GaugeQuery[] = [
  {
    name: "turns_awaiting_worker",
    help: "Hosted turns that could run, and that no worker has claimed.",
    query: sql`SELECT count(*) AS value FROM turns WHERE ${claimable}`,
  },
];
