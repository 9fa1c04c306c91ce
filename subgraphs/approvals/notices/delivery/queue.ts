// The outbox's statements. Each commits alone, so no lock or connection is held while a receiver is awaited.
import { sql, type Sql, type Store } from "../../../../store";
import type { Notice, NoticeState } from "../notice";
import type { Receiver } from "../receiver";
import { type Reply, TIMEOUT_SECONDS } from "./post";
import { RETRY_DAYS } from "./retry";

// A process that dies in the middle of an attempt holds its receiver up for this long.
const LEASE_SECONDS = TIMEOUT_SECONDS + 5;

/** A request's end waits for its opening, so that they arrive in that order. */
const isDue = sql`notices.state = 'pending' AND notices.next_attempt_at <= now() AND NOT EXISTS (
  SELECT FROM notices earlier WHERE notices.event = 'request_closed' AND earlier.event = 'request_opened'
    AND earlier.call_id = notices.call_id AND earlier.receiver_id = notices.receiver_id AND earlier.state = 'pending')`;

function secondsFromNow(seconds: number): Sql {
  return sql`now() + make_interval(secs => ${seconds})`;
}

/**
 * The lease is on the receiver, so each has one attempt under way across all replicas, and a slow one
 * takes up one place however much waits for it. The lock is too weak to block the queuing of a notice.
 */
export function claimReceivers(store: Store, limit: number): Promise<Receiver[]> {
  return store.rows(sql`
    WITH claimed AS (
      SELECT id FROM receivers WHERE ready_at <= now() AND id IN (SELECT receiver_id FROM notices WHERE ${isDue})
      ORDER BY ready_at LIMIT ${limit} FOR NO KEY UPDATE SKIP LOCKED)
    UPDATE receivers SET ready_at = ${secondsFromNow(LEASE_SECONDS)} FROM claimed
    WHERE receivers.id = claimed.id RETURNING receivers.*`);
}

export function releaseReceiver(store: Store, { id }: Receiver, pauseSeconds: number): Promise<void> {
  return store.run(sql`UPDATE receivers SET ready_at = ${secondsFromNow(pauseSeconds)} WHERE id = ${id}`);
}

export function forgetReceiver(store: Store, { id }: Receiver): Promise<void> {
  return store.run(sql`DELETE FROM receivers WHERE id = ${id}`);
}

export type DueNotice = Notice & { isOverdue: boolean };

export function nextNotice(store: Store, { id }: Receiver): Promise<DueNotice | undefined> {
  return store.first(sql`
    SELECT *, created_at < now() - make_interval(days => ${RETRY_DAYS}) AS is_overdue
    FROM notices WHERE receiver_id = ${id} AND ${isDue} ORDER BY next_attempt_at, created_at LIMIT 1`);
}

/** With no `retrySeconds`, it was the last attempt. */
export function recordAttempt(
  store: Store,
  { id }: Notice,
  { status, problem }: Reply,
  retrySeconds: number | null,
): Promise<void> {
  const lastState: NoticeState = problem ? "failed" : "delivered";
  return store.run(sql`
    UPDATE notices SET state = ${retrySeconds === null ? lastState : "pending"}, attempts = attempts + 1,
      response_status = ${status}, problem = ${problem}, last_attempt_at = now(),
      next_attempt_at = ${retrySeconds === null ? null : secondsFromNow(retrySeconds)}
    WHERE id = ${id} AND state = 'pending'`);
}

export function dropNotice(store: Store, { id }: Notice, why: string): Promise<void> {
  return store.run(
    sql`UPDATE notices SET state = 'dropped', problem = ${why}, next_attempt_at = NULL WHERE id = ${id} AND state = 'pending'`,
  );
}
