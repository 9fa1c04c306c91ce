import type { Services } from "../../../schema";
import { json, sql, type Store, type Sweep, type Transaction } from "../../../store";
import { EMPTY_CHAIN, hashEntry, readHeads } from "./chain";
import { type AuditEntry, contentColumns } from "./entry";

const SEALER_LOCK = 7_263_003;
const BATCH_SIZE = 500;

type Unsealed = Omit<AuditEntry, "id" | "previousHash" | "hash"> & { rowId: string };

/**
 * Row ids commit out of order, so the sealer keeps no cursor: it takes whatever is unsealed now, and an
 * entry that commits late gets a later place. Returns how many it sealed.
 */
async function appendToChains(tx: Transaction): Promise<number> {
  tx.enqueue(sql`SELECT pg_advisory_xact_lock(${SEALER_LOCK})`);
  const entries = await tx.rows<Unsealed>(sql`
    SELECT ctid AS row_id, ${contentColumns} FROM audit_entries WHERE position IS NULL ORDER BY id LIMIT ${BATCH_SIZE}`);
  if (entries.length === 0) return 0;

  const heads = await readHeads(tx, [...new Set(entries.map(({ workspaceId }) => workspaceId))]);
  const seals = entries.map((entry) => {
    const previous = heads.get(entry.workspaceId) ?? EMPTY_CHAIN;
    const length = previous.length + 1;
    const hash = hashEntry({ id: String(length), previousHash: previous.hash, ...entry });
    heads.set(entry.workspaceId, { length, hash });
    return { id: entry.rowId, place: length, previous: previous.hash, own: hash };
  });

  // Only the sealer changes an entry, so a row is still where it was read.
  tx.enqueue(sql`
    UPDATE audit_entries SET position = place, previous_hash = decode(previous, 'hex'), hash = decode(own, 'hex')
    FROM json_to_recordset(${json(seals)}) AS seal (id tid, place bigint, previous text, own text)
    WHERE audit_entries.ctid = seal.id`);
  tx.enqueue(sql`
    INSERT INTO audit_heads (workspace_id, position, hash)
    SELECT key::uuid, (value->>'length')::bigint, decode(value->>'hash', 'hex') FROM json_each(${json(Object.fromEntries(heads))})
    ON CONFLICT (workspace_id) DO UPDATE SET position = excluded.position, hash = excluded.hash`);
  return entries.length;
}

/** Returns true when more may be waiting. An idle server pays one index lookup, and no transaction. */
async function sealBatch(store: Store): Promise<boolean> {
  const waiting = await store.first(
    sql`SELECT FROM audit_entries WHERE position IS NULL ORDER BY id LIMIT 1`,
  );
  return waiting !== undefined && (await store.transaction(appendToChains)) === BATCH_SIZE;
}

/** Lets a reader see every entry that was committed before they asked. */
export async function sealAll(store: Store): Promise<void> {
  while (await sealBatch(store));
}

export const sealAuditLog: Sweep<Services> = {
  name: "seal the audit log",
  everyMs: 1000,
  run: ({ store }) => sealBatch(store),
};
