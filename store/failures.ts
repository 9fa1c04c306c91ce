export type StoreFailure = "malformed_id" | "unstorable_text" | Outage;
/** What may be over by the next try. */
export type Outage = "unavailable" | "read_only" | "disk_full" | "busy";

export const READ_ONLY = "25006";
export const QUEUE_TIMEOUT = "QUEUE_TIMEOUT";
const OUTAGES: Record<string, Outage> = {
  [READ_ONLY]: "read_only",
  "53100": "disk_full",
  "55P03": "busy",
  [QUEUE_TIMEOUT]: "busy",
};

const NUL_IN_TEXT = ["22021", "22P05"];
// Connection faults, lack of resources, shutdowns, and the loser of a deadlock: all worth a retry.
const TRANSIENT_SQL_STATE = /^(08|53|57P|40P01)/;
const SOCKET_FAULTS = [
  "ECONNREFUSED",
  "ECONNRESET",
  "EPIPE",
  "ETIMEDOUT",
  "ENOTFOUND",
  "EAI_AGAIN",
  "EHOSTUNREACH",
];
// The driver gives these no code.
const LOST_CONNECTION =
  /Connection terminated|not queryable|timeout exceeded when trying to connect|after calling end|Query read timeout|timeout expired|already released/;

/** Recognises the database errors that are no bug of ours. */
export function classifyFailure(error: unknown): StoreFailure | null {
  if (!(error instanceof Error)) return null;
  const { code = "", routine, detail = "" } = error as { code?: string; routine?: string; detail?: string };
  if (routine === "string_to_uuid") return "malformed_id";
  const isHalfACharacter = code === "22P02" && detail.includes("surrogate");
  if (NUL_IN_TEXT.includes(code) || isHalfACharacter) return "unstorable_text";
  const isTransient =
    TRANSIENT_SQL_STATE.test(code) || SOCKET_FAULTS.includes(code) || LOST_CONNECTION.test(error.message);
  return OUTAGES[code] ?? (isTransient ? "unavailable" : null);
}

export function isOutage(error: unknown): boolean {
  const failure = classifyFailure(error);
  return failure === "unavailable" || Object.values<unknown>(OUTAGES).includes(failure);
}
