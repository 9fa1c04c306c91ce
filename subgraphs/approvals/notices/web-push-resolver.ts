import { ECDH, randomUUID } from "node:crypto";
import { z } from "zod";
import {
  ByCredential,
  Check,
  Ctx,
  Field,
  Input,
  InputType,
  Mutation,
  notFound,
  ObjectType,
  Query,
  type RequestContext,
  Resolver,
} from "../../../schema";
import { sql } from "../../../store";
import { MutationInput, write, Written } from "../../access-control";
import { receiverUrl } from "./address";
import { isOwnBrowser } from "./audience";
import { assertAllowedAddress, recordOf, removeReceiver, TestNoticePayload, testReceiver } from "./changes";
import { Receiver } from "./receiver";
import { vapidKeysOf } from "./vapid";

function isCurvePoint(key: Buffer): boolean {
  try {
    return ECDH.convertKey(key, "prime256v1", undefined, "hex") === key.toString("hex");
  } catch {
    return false;
  }
}

function base64Key(isSound: (key: Buffer) => boolean, message: string): z.ZodType<string> {
  return z
    .string()
    .transform((text) => Buffer.from(text, "base64"))
    .refine(isSound, message)
    .transform((key) => key.toString("base64url"));
}

@ObjectType("Web Push, for the browser that holds this login.")
class WebPush {
  @Field(() => String, "The `applicationServerKey` to subscribe with, in base64url.")
  publicKey!: string;

  @Field(() => Boolean, "Whether this login has a subscription.")
  subscribed!: boolean;
}

@InputType("A browser's push subscription, as `PushSubscription.toJSON()` gives its parts.")
class SubscribeWebPushInput extends MutationInput {
  @Field(() => String, "Its address at the push service.")
  @Check(receiverUrl)
  endpoint!: string;

  @Field(() => String, "Its public key, `keys.p256dh`.")
  @Check(
    base64Key((key) => key.length === 65 && isCurvePoint(key), "must be a P-256 public key in base64url"),
  )
  publicKey!: string;

  @Field(() => String, "Its secret, `keys.auth`.")
  @Check(base64Key((key) => key.length === 16, "must be 16 bytes in base64url"))
  authSecret!: string;
}

function findOwnBrowser({ store, caller }: RequestContext): Promise<Receiver | undefined> {
  return store.first(sql`SELECT * FROM receivers WHERE ${isOwnBrowser(caller)}`);
}

@Resolver()
export class WebPushResolver {
  @Query(() => WebPush, "What a browser needs to subscribe to Web Push, and whether it has.")
  @ByCredential("login")
  async webPush(@Ctx() ctx: RequestContext): Promise<WebPush> {
    const { publicKey } = await vapidKeysOf(ctx.store, ctx.caller.workspaceId);
    return { publicKey, subscribed: Boolean(await findOwnBrowser(ctx)) };
  }

  @Mutation(() => Written, "Has this browser told of the requests that one may answer, until its login ends.")
  @ByCredential("login")
  subscribeWebPush(
    @Input(() => SubscribeWebPushInput) input: SubscribeWebPushInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    const { endpoint: url, publicKey, authSecret: secret } = input;
    assertAllowedAddress(ctx, "endpoint", url);
    const { workspaceId, loginId } = ctx.caller;
    const browser = { id: randomUUID(), kind: "web_push", name: "This browser", teamId: null } as const;
    return write(ctx, { operation: "subscribe_web_push", input, detail: {} }, async (tx, receipt) => {
      // Two at once take turns, and neither outlives a logout.
      const login = await tx.first(sql`SELECT FROM logins WHERE id = ${loginId} FOR NO KEY UPDATE`);
      if (!login) throw notFound("login");
      // Whoever used this browser before must not have their requests shown to the next person.
      tx.enqueue(
        sql`DELETE FROM receivers WHERE login_id = ${loginId} OR (kind = 'web_push' AND url = ${url})`,
      );
      await tx.repository(Receiver).insert({ ...browser, workspaceId, loginId, url, publicKey, secret });
      receipt.target = recordOf(browser).target;
      return {};
    });
  }

  @Mutation(() => Written, "Stops Web Push to this browser.")
  @ByCredential("login")
  async unsubscribeWebPush(@Ctx() ctx: RequestContext): Promise<Written> {
    const browser = await findOwnBrowser(ctx);
    return browser ? removeReceiver(ctx, "unsubscribe_web_push", browser, {}) : { receiptId: null };
  }

  @Mutation(() => TestNoticePayload, "Sends this browser a test notice.")
  @ByCredential("login")
  async testWebPush(@Ctx() ctx: RequestContext): Promise<TestNoticePayload> {
    const browser = await findOwnBrowser(ctx);
    if (!browser) throw notFound("subscription");
    return testReceiver(ctx, "test_web_push", browser, {});
  }
}
