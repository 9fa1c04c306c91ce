// Brings the index up to date with the queue, a batch at a time.
import { join } from "node:path";
import { audiencesOfSession, type Services, Thread } from "../../../schema";
import { PassedOver, sql, type Sql, type Store, type Sweep, type Transaction } from "../../../store";
import { replaceAudiences } from "./audiences";
import { callsOfGroup, hasWaiting, locate, placeCalls, setWaiting } from "./groups";
import { addTerms, removeTerms } from "./postings";
import { takeQueued } from "./queue";
import { postingsOf, type SearchedCall } from "./terms";

const BATCH_QUEUED = 5000;
const BATCH_CALLS = 500;
/** As stored, which may be compressed. */
const BATCH_BYTES = 256 * 1024;
/** It takes a few milliseconds. */
const INLINE_LENGTH = 16 * 1024;
/** More can be waiting after an upgrade, and the sweep sees to those. */
const MAX_BATCHES_FIRST = 5;
const RETRY_MS = 10_000;

const thread = new Thread<Parameters<typeof postingsOf>, string>(join(__dirname, "thread.js"));

const workspacesBehind = sql`
  SELECT workspace_id FROM search_queue UNION ALL SELECT workspace_id FROM search_groups WHERE ${hasWaiting}`;

export function isBehind(workspaceId: string): Sql {
  return sql`EXISTS (SELECT FROM (${workspacesBehind}) behind WHERE workspace_id = ${workspaceId})`;
}

/** Leaves each new or changed call at its place, waiting and with no terms. Says whether more may be queued. */
async function admitQueued(tx: Transaction, workspaceId: string): Promise<boolean> {
  const queued = await locate(tx, workspaceId, takeQueued(workspaceId, BATCH_QUEUED));
  const reshared = queued.filter(({ isReshared }) => isReshared);
  await replaceAudiences(tx, workspaceId, reshared);
  const changed = queued.filter(({ isReshared }) => !isReshared).flatMap(({ place }) => place ?? []);
  const unplaced = queued.filter(({ place }) => place === null);
  const moves = await placeCalls(tx, workspaceId, unplaced);
  removeTerms(tx, workspaceId, [...changed, ...moves.flatMap(({ oldPlace }) => oldPlace ?? [])]);
  setWaiting(tx, workspaceId, [...changed, ...moves.map(({ place }) => place)], true);
  return queued.length === BATCH_QUEUED;
}

/** Adds the terms of the newest waiting calls. Says whether more may be waiting. */
async function indexWaiting(tx: Transaction, workspaceId: string): Promise<boolean> {
  const calls = await tx.rows<SearchedCall & { selected: number }>(sql`
    SELECT place, tool, summary, input::text, verdict, rule, team_rule_ids, agent_id, created_by_user_id, audiences, selected FROM (
      SELECT place, call.*, count(*) OVER ()::int AS selected,
        sum(pg_column_size(input)) OVER (ORDER BY place DESC) - pg_column_size(input) AS bytes_before
      FROM (
        SELECT id, place FROM search_groups, LATERAL (${callsOfGroup}) placed
        WHERE workspace_id = ${workspaceId} AND ${hasWaiting} AND get_bit(waiting, slot) = 1
        ORDER BY first_place DESC LIMIT ${BATCH_CALLS}
      ) batch, LATERAL (
        SELECT tool, summary, input, verdict, rule, team_rule_ids, agent_id, created_by_user_id, ${audiencesOfSession} AS audiences
        FROM calls JOIN sessions ON sessions.id = session_id WHERE calls.id = batch.id LIMIT 1
      ) call
    ) sized WHERE bytes_before < ${BATCH_BYTES}`);
  const places = calls.map(({ place }) => place);
  const isShort = calls.reduce((length, { input }) => length + input.length, 0) <= INLINE_LENGTH;
  addTerms(
    tx,
    workspaceId,
    isShort ? postingsOf(workspaceId, calls) : await thread.run([workspaceId, calls]),
  );
  setWaiting(tx, workspaceId, places, false);
  return calls.length === BATCH_CALLS || calls.length < (calls[0]?.selected ?? 0);
}

function indexBatch(
  store: Store,
  workspaceId: string,
): Promise<{ moreQueued: boolean; moreWaiting: boolean }> {
  const lock = `search ${workspaceId}`;
  return store.queuedTransaction(lock, async (tx) => {
    // A search waits for the batch under way, and so finds its calls.
    tx.enqueue(sql`SELECT pg_advisory_xact_lock(hashtextextended(${lock}, 0))`);
    // It need not wait for the disk too: a batch that a crash undoes is back in the queue.
    tx.enqueue(sql`SET LOCAL synchronous_commit = off`);
    const moreQueued = await admitQueued(tx, workspaceId);
    return { moreQueued, moreWaiting: await indexWaiting(tx, workspaceId) };
  });
}

/** For a search. It always empties the queue, since until then a share is not known and removed words are found. */
export async function catchUp(store: Store, workspaceId: string): Promise<void> {
  for (let batches = 1; ; batches++) {
    const { moreQueued, moreWaiting } = await indexBatch(store, workspaceId);
    if (!moreQueued && (!moreWaiting || batches >= MAX_BATCHES_FIRST)) return;
  }
}

const passedOver = new PassedOver();

export const indexCalls: Sweep<Services> = {
  name: "index calls for search",
  everyMs: 1000,
  async run({ store, log }) {
    const behind = await store.rows<{ workspaceId: string }>(
      sql`SELECT DISTINCT workspace_id FROM (${workspacesBehind}) behind WHERE workspace_id <> ALL(${passedOver.ids()})`,
    );
    let hasMore = false;
    for (const { workspaceId } of behind) {
      try {
        const { moreQueued, moreWaiting } = await indexBatch(store, workspaceId);
        hasMore ||= moreQueued || moreWaiting;
      } catch (err) {
        passedOver.add(workspaceId, RETRY_MS);
        log.warn({ err, workspaceId }, "a workspace's calls could not be indexed for search");
      }
    }
    return hasMore;
  },
};
