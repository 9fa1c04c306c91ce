// What adding, removing and testing have in common, for webhooks and browsers.
import { Field, invalid, notFound, ObjectType, type RequestContext } from "../../../schema";
import { sql } from "../../../store";
import { type AuditAction, type MutationInput, write, Written } from "../../access-control";
import { namesPrivateAddress, PRIVATE_ADDRESS } from "./address";
import { Notice } from "./notice";
import { queueTest } from "./outbox";
import type { Receiver } from "./receiver";

@ObjectType("A test notice that has been queued. It is tried once, and the delivery log says how that went.")
export class TestNoticePayload extends Written {
  @Field(() => Notice, "The notice.")
  notice!: Notice;
}

type Described = Pick<Receiver, "id" | "kind" | "name" | "teamId">;

/** All that a receipt and the audit log may say of a receiver. */
export function recordOf({ id, kind, name, teamId }: Described): {
  target: { kind: string; id: string };
  detail: object;
} {
  return kind === "web_push"
    ? { target: { kind: "web_push_subscription", id }, detail: {} }
    : { target: { kind: "webhook", id }, detail: { kind, name, teamId } };
}

export function assertAllowedAddress({ settings }: RequestContext, path: string, url: string): void {
  if (!settings.NOTICE_ALLOW_PRIVATE_ADDRESSES && namesPrivateAddress(url))
    throw invalid({ path, message: PRIVATE_ADDRESS });
}

/** Its notices go with it, those that are still pending included. */
export function removeReceiver(
  ctx: RequestContext,
  operation: AuditAction,
  receiver: Receiver,
  input: MutationInput,
): Promise<Written> {
  return write(ctx, { operation, input, ...recordOf(receiver) }, async (tx, receipt) => {
    receipt.unchanged = !(await tx.first(sql`DELETE FROM receivers WHERE id = ${receiver.id} RETURNING id`));
    return {};
  });
}

export async function testReceiver(
  ctx: RequestContext,
  operation: AuditAction,
  receiver: Receiver,
  input: MutationInput,
): Promise<TestNoticePayload> {
  const { noticeId, receiptId } = await write(
    ctx,
    { operation, input, ...recordOf(receiver) },
    async (tx) => {
      const noticeId = await queueTest(tx, receiver.id);
      if (!noticeId) throw notFound("receiver");
      return { noticeId };
    },
  );
  const notice = await ctx.store.repository(Notice).findOneBy({ id: noticeId });
  if (!notice) throw notFound("receiver");
  return { receiptId, notice };
}
