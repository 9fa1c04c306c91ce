// A result's addresses are kept as digests, so that a later call's can be traced after the result's text is gone.
import { hash } from "node:crypto";
import { type Address, type Origin, originsOf, scanAddresses } from "../../../policy/team-rules";
import { sql } from "../../../store";
import type { LockedSession } from "../../sessions";

const DIGEST_BYTES = 16;

/** Salted with the session's id, so that no two sessions' digests can be compared. */
function digestOf(sessionId: string, { value }: Address): Buffer {
  return hash("sha256", `${sessionId} ${value}`, "buffer").subarray(0, DIGEST_BYTES);
}

export function noteAddresses({ tx, row }: LockedSession, tool: string, result: string): void {
  const digests = scanAddresses(result).addresses.map((address) => digestOf(row.id, address));
  if (digests.length === 0) return;
  tx.enqueue(sql`
    INSERT INTO result_addresses (session_id, digest, tool) SELECT ${row.id}, unnest(${digests}::bytea[]), ${tool}
    ON CONFLICT DO NOTHING`);
}

/** A hosted agent's request is its turn's message, whatever its runner says. */
export async function findOrigins(
  { tx, row }: LockedSession,
  input: object,
  userRequest: string | null | undefined,
): Promise<Origin[]> {
  const { addresses } = scanAddresses(input);
  if (addresses.length === 0) return [];
  const digests = addresses.map((address) => digestOf(row.id, address));
  const { message, tools } = await tx.one<{ message: string | null; tools: (string | null)[] }>(sql`
    SELECT (SELECT message FROM turns WHERE session_id = ${row.id} AND id = ${row.currentTurnId}) AS message, ARRAY(
      SELECT (SELECT tool FROM result_addresses WHERE session_id = ${row.id} AND digest = wanted.digest)
      FROM unnest(${digests}::bytea[]) WITH ORDINALITY AS wanted (digest, place) ORDER BY place) AS tools`);
  const sources = new Map(
    addresses.flatMap(({ value }, place) => (tools[place] ? [[value, tools[place]]] : [])),
  );
  return originsOf(addresses, (row.kind === "attached" ? userRequest : message) ?? "", sources);
}
