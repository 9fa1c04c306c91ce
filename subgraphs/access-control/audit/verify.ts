import { enumType, Field, Float, ObjectType, OPTIONAL, type ValueOf } from "../../../schema";
import { type Queryable, sql } from "../../../store";
import { EMPTY_CHAIN, hashEntry, type Head, readHeads } from "./chain";
import { type AuditEntry, entryColumns } from "./entry";

/** How many entries one request checks, so that a log of any length is checked in flat memory and time. */
const STRETCH = 2000;

const ChainFault = enumType("ChainFault", "Internal: what was done to an entry of the audit log.", {
  changed: "It no longer says what was sealed.",
  removed: "It is gone.",
  reordered: "It stands at another place.",
  doubled: "Another entry claims the same place.",
});
type ChainFault = ValueOf<typeof ChainFault>;

@ObjectType("Internal: the first entry that breaks a chain.")
class ChainBreak {
  @Field(() => Float, "The place that it was sealed at.")
  entry!: number;

  @Field(() => ChainFault, "What was done to it.")
  fault!: ChainFault;
}

@ObjectType("Internal: how far a workspace's audit chain holds.")
export class ChainCheck {
  @Field(() => Float, "How many entries hold so far.")
  length!: number;

  @Field(() => String, "The hash of the last of them.")
  hash!: string;

  @Field(() => [String], "Those of the kept hashes that this stretch holds.")
  keptFound!: string[];

  @Field(() => ChainBreak, "Where the chain breaks, if it does in this stretch.", OPTIONAL)
  broken!: ChainBreak | null;

  @Field(() => Boolean, "Whether to ask again, with this `length` and `hash`.")
  more!: boolean;
}

function follows(entry: AuditEntry, head: Head): boolean {
  return (
    entry.id === String(head.length + 1) &&
    entry.previousHash === head.hash &&
    hashEntry(entry) === entry.hash
  );
}

/** Says why `found` is not the entry that should follow `head`. */
async function explain(
  db: Queryable,
  workspaceId: string,
  head: Head,
  found?: AuditEntry,
): Promise<ChainBreak> {
  const entry = head.length + 1;
  if (found?.id === String(head.length)) return { entry: head.length, fault: "doubled" };

  const successor = await db.first<{ id: string }>(sql`SELECT position::text AS id FROM audit_entries
    WHERE workspace_id = ${workspaceId} AND position > 0 AND previous_hash = decode(${head.hash}, 'hex')`);
  if (successor) return { entry, fault: successor.id === String(entry) ? "changed" : "reordered" };
  if (found?.id !== String(entry)) return { entry, fault: "removed" };

  // Nothing links to the head. If `found` is sound in itself, the entry before it was given a new hash.
  if (hashEntry(found) === found.hash) return { entry: head.length || entry, fault: "changed" };
  // Either its link was overwritten, or it is a later entry that was renumbered to close a gap.
  return {
    entry,
    fault: hashEntry({ ...found, previousHash: head.hash }) === found.hash ? "changed" : "removed",
  };
}

/** Checks the next stretch of a chain, whose entries up to `start` are known to hold. */
export async function checkStretch(
  db: Queryable,
  workspaceId: string,
  start: Head,
  kept: string[],
): Promise<ChainCheck> {
  // Read before the entries, so that it cannot be ahead of them while the sealer works.
  const sealed = (await readHeads(db, [workspaceId])).get(workspaceId) ?? EMPTY_CHAIN;
  const entries = await db.rows<AuditEntry>(sql`
    SELECT ${entryColumns} FROM audit_entries
    WHERE workspace_id = ${workspaceId} AND position > ${start.length} ORDER BY position LIMIT ${STRETCH + 1}`);

  let head = start;
  const keptFound: string[] = [];
  const stop = (broken: ChainBreak | null, more = false): ChainCheck => ({
    ...head,
    keptFound,
    broken,
    more,
  });
  for (const [index, entry] of entries.entries()) {
    if (!follows(entry, head)) return stop(await explain(db, workspaceId, head, entry));
    // The one row past the stretch is only looked at, in case it doubles the last place.
    if (index === STRETCH) return stop(null, true);
    if (head.length + 1 === sealed.length && entry.hash !== sealed.hash)
      return stop({ entry: sealed.length, fault: "changed" });
    head = { length: head.length + 1, hash: entry.hash };
    if (kept.includes(entry.hash)) keptFound.push(entry.hash);
  }
  // Every workspace begins with the entry of its making, so an empty chain is a broken one.
  return stop(head.length < Math.max(sealed.length, 1) ? await explain(db, workspaceId, head) : null);
}
