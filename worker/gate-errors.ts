import { CountersignError } from "../client/http";

const REFUSALS = ["BAD_REQUEST", "IDEMPOTENCY_CONFLICT", "PAYLOAD_TOO_LARGE"];

/** The gate cannot take what a model or an MCP server wrote. The turn itself can go on. */
export function isRefusal(error: unknown): error is CountersignError {
  return error instanceof CountersignError && REFUSALS.includes(error.code);
}

/** The server is away, and the turn is left for the next claim. */
export function isOutage(error: unknown): boolean {
  return error instanceof CountersignError && (error.code === "UNREACHABLE" || (error.status ?? 0) > 500);
}
