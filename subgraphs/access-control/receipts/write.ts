import { hash, randomUUID } from "node:crypto";
import { stringify } from "safe-stable-stringify";
import { z } from "zod";
import {
  actorOf,
  Check,
  confirmAccess,
  Field,
  ID,
  InputType,
  ObjectType,
  OPTIONAL,
  ApiError,
  type RequestContext,
  Shareable,
} from "../../../schema";
import { sql, topics, type Transaction } from "../../../store";
import { recordAudit } from "../audit/record";
import { exclusiveWorkspaceLock, sharedWorkspaceLock } from "../workspaces/lock";
import { insertReceipt, type Target } from "./insert";
import type { Receipt, ReceiptError, ReceiptStatus } from "./receipt";
import type { AuditAction } from "../audit/actions";

@InputType("What every change by a person or key may carry.")
export class MutationInput {
  @Field(() => String, "Makes a retry safe: with the same key and input, the change happens once.", OPTIONAL)
  @Check(z.string().min(1).max(255))
  idempotencyKey?: string | null;
}

/** A mutation's answer. One that has more to say extends this, under its own name. */
@ObjectType("A change that has been made.")
@Shareable()
export class Written {
  @Field(() => ID, "The change's receipt. Null when there was nothing to change.", OPTIONAL)
  receiptId!: string | null;
}

export interface Change<Read = void> {
  operation: AuditAction;
  /** Left out by a change that makes its target, which then sets `receipt.target`. */
  target?: Target;
  input: MutationInput;
  /** What the audit log says of it. */
  detail: object;
  /**
   * Runs beside the workspace's other work. Only for what takes nobody's access away: any other change runs
   * alone, so that once it has returned nothing commits under the access that it ended.
   */
  concurrent?: true;
  /** A refusal that says more than the caller's loss of access would, and so is tried before that. */
  precondition?: (tx: Transaction) => Promise<void>;
  /** Locks and reads for the work, sent in one round trip with the checks. It must not write. */
  read?: (tx: Transaction) => Promise<Read>;
}

/** What the work may say about its own receipt. */
export interface ReceiptDraft {
  readonly id: string;
  target: Target | undefined;
  status: ReceiptStatus;
  /** Goes with the status `failed`, for a refusal that is to be on record. */
  error: ReceiptError | null;
  detail: object;
  /** Set it when there was nothing to change: then there is no receipt and no audit entry. */
  unchanged: boolean;
  /**
   * What follows from the change in the same transaction, and so comes after its receipt and audit entry. A list,
   * since V8 makes a function that is assigned to a property long-lived, and with it all that it can reach.
   */
  readonly followUps: (() => Promise<void>)[];
}

type Receipted<Result> = Result &
  Written & { receiptStatus: ReceiptStatus; receiptError?: ReceiptError | null };

function digest(value: unknown): Buffer {
  return hash("sha256", stringify(value) ?? "", "buffer");
}

async function findEarlier(
  tx: Transaction,
  idempotencyHash: Buffer,
  inputDigest: Buffer,
): Promise<Receipt | undefined> {
  // Makes a second request with the same key wait for the first, and then find its receipt.
  tx.enqueue(sql`SELECT pg_advisory_xact_lock(${idempotencyHash.readBigInt64BE().toString()})`);
  const earlier = await tx.first<Receipt>(
    sql`SELECT * FROM receipts WHERE idempotency_hash = ${idempotencyHash}`,
  );
  if (earlier && !earlier.inputDigest?.equals(inputDigest)) {
    throw new ApiError("IDEMPOTENCY_CONFLICT", "This idempotency key was used with other input.");
  }
  return earlier;
}

/**
 * The one write path: checks the caller's access again under the workspace's lock, and commits a change with
 * its receipt and its audit entry. What `work` returns is kept in the receipt and given again on a replay,
 * so it is plain JSON, mostly ids, and never a secret.
 */
export async function write<Result extends object, Read = void>(
  ctx: RequestContext,
  change: Change<Read>,
  work: (tx: Transaction, receipt: ReceiptDraft, read: Read) => Promise<Result>,
): Promise<Receipted<Result>> {
  const { workspaceId, principalId } = ctx.caller;
  const { operation } = change;
  const { idempotencyKey, ...input } = change.input;
  const retry = idempotencyKey
    ? { hash: digest([principalId, operation, change.target, idempotencyKey]), inputDigest: digest(input) }
    : null;

  const written = await ctx.store.transaction(async (tx): Promise<Receipted<Result>> => {
    tx.enqueue((change.concurrent ? sharedWorkspaceLock : exclusiveWorkspaceLock)(workspaceId));
    const reads = [
      retry && findEarlier(tx, retry.hash, retry.inputDigest),
      change.read?.(tx),
      change.precondition?.(tx),
      confirmAccess(ctx, tx),
    ] as const;
    await Promise.allSettled(reads);
    const [replayed, read, precondition, access] = reads;
    const earlier = await replayed;
    if (earlier)
      return {
        ...(earlier.result as Result),
        receiptId: earlier.id,
        receiptStatus: earlier.status,
        receiptError: earlier.error,
      };

    await precondition;
    await access;

    const draft: ReceiptDraft = {
      id: randomUUID(),
      target: change.target,
      status: "succeeded",
      error: null,
      detail: change.detail,
      unchanged: false,
      followUps: [],
    };
    const result = await work(tx, draft, (await read) as Read);
    const { id, target, status, error } = draft;
    if (draft.unchanged) return { ...result, receiptId: null, receiptStatus: status };
    if (!target) throw new Error(`${operation} did not say what it changed.`);

    const actor = actorOf(ctx.caller);
    const receipt = { id, workspaceId, operation, target, actor, status, result, error, retry };
    const { ref, sessionId, agentId } = insertReceipt(tx, receipt);
    const callId = "requestId" in target ? target.requestId : null;
    const detail = { ...draft.detail, target: ref, receiptId: id };
    recordAudit(tx, { workspaceId, action: operation, actor, sessionId, agentId, callId, detail });
    for (const followUp of draft.followUps) await followUp();
    // Any change outside a session may change who sees what, and waking a stream in vain costs little.
    if (!sessionId) tx.wake(topics.access(workspaceId));
    return { ...result, receiptId: id, receiptStatus: status, receiptError: error };
  });
  ctx.forgetLoaded();
  return written;
}
