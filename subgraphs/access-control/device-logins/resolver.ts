// A command-line login that a person confirms in a browser, on any machine. It has the shape of RFC 8628.
import {
  ApiError,
  Arg,
  ByCredential,
  Check,
  Ctx,
  DateTime,
  Field,
  Input,
  InputType,
  line,
  Mutation,
  newSecret,
  ObjectType,
  OPTIONAL,
  Public,
  Query,
  type RequestContext,
  Resolver,
} from "../../../schema";
import { type Queryable, sql } from "../../../store";
import { linkTo } from "../people/links";
import { MutationInput, write, Written } from "../receipts/write";
import { loadWorkspace } from "../workspaces/workspace";
import { collectKey } from "./collect-key";
import { newUserCode, tidyUserCode } from "./user-code";

@InputType("A program that wants a key.")
class BeginDeviceLoginInput {
  @Field(() => String, "What to call its key, in up to 100 characters.")
  @Check(line(100))
  name!: string;
}

@ObjectType("A program's login that waits for a person.")
class DeviceLogin {
  @Field(() => String, "What the program calls itself. Nothing checks that.")
  name!: string;

  @Field(() => String, "The code that both the program and the browser show.")
  userCode!: string;

  @Field(() => DateTime, "When it ends: 10 minutes after it began.")
  expiresAt!: Date;
}

@ObjectType("A program's login that has just begun.")
class BeginDeviceLoginPayload extends DeviceLogin {
  @Field(() => String, "The program's secret, for `finishDeviceLogin`.")
  deviceCode!: string;

  @Field(() => String, "The page on which a person confirms it.")
  link!: string;
}

@InputType("A person's answer to a program's login.")
class AnswerDeviceLoginInput extends MutationInput {
  @Field(() => String, "The code that the program shows, in any letter case.")
  userCode!: string;

  @Field(() => Boolean, "Whether it gets a key.")
  allow!: boolean;
}

@InputType("A program's login.")
class FinishDeviceLoginInput {
  @Field(() => String, "The secret from `beginDeviceLogin`.")
  deviceCode!: string;
}

@ObjectType("A personal key that reads and writes sessions, and cannot answer.")
class DeviceKey {
  @Field(() => String, "Its secret, which is given this once.")
  secret!: string;

  @Field(() => String, "The address of the person whom it acts for.")
  email!: string;

  @Field(() => DateTime, "In 12 hours, if they had logged in by single sign-on. Else never.", OPTIONAL)
  expiresAt!: Date | null;

  @Field(() => Boolean, "Whether owners and admins see every session that starts now. Tell the person so.")
  oversight!: boolean;
}

@ObjectType("How a program's login stands.")
class FinishDeviceLoginPayload {
  @Field(() => DeviceKey, "Null until a person has allowed it.", OPTIONAL)
  key!: DeviceKey | null;
}

async function findWaiting(db: Queryable, typedCode: string): Promise<DeviceLogin> {
  const waiting = await db.first<DeviceLogin>(sql`
    SELECT name, user_code, expires_at FROM device_logins
    WHERE user_code = ${tidyUserCode(typedCode)} AND approved_by_login_id IS NULL AND expires_at > now() FOR UPDATE`);
  if (!waiting) throw new ApiError("NOT_FOUND", "No login waits under this code. It may have expired.");
  return waiting;
}

@Resolver()
export class DeviceLoginResolver {
  @Mutation(
    () => BeginDeviceLoginPayload,
    "Begins a program's login, which a person then confirms in a browser.",
  )
  @Public()
  async beginDeviceLogin(
    @Input(() => BeginDeviceLoginInput) { name }: BeginDeviceLoginInput,
    @Ctx() { store, settings }: RequestContext,
  ): Promise<BeginDeviceLoginPayload> {
    const { secret: deviceCode, hash } = newSecret("other");
    const begun = await store.one<DeviceLogin>(sql`
      INSERT INTO device_logins (device_code_hash, user_code, name, expires_at)
      VALUES (${hash}, ${newUserCode()}, ${name}, now() + interval '10 minutes') RETURNING name, user_code, expires_at`);
    return { ...begun, deviceCode, link: linkTo(settings, "device", begun.userCode) };
  }

  @Query(() => DeviceLogin, "The program's login that waits under a code.")
  @ByCredential("login")
  deviceLogin(
    @Arg("userCode", () => String, "The code, in any letter case.") userCode: string,
    @Ctx() { store }: RequestContext,
  ): Promise<DeviceLogin> {
    return findWaiting(store, userCode);
  }

  @Mutation(() => Written, "Lets a program have a key in one's own name, or refuses it.")
  @ByCredential("login")
  answerDeviceLogin(
    @Input(() => AnswerDeviceLoginInput) input: AnswerDeviceLoginInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    const { principalId: userId, loginId } = ctx.caller;
    const change = {
      operation: "answer_device_login",
      target: { userId },
      input,
      detail: {},
      concurrent: true,
    } as const;
    return write(ctx, change, async (tx, receipt) => {
      const { name, userCode } = await findWaiting(tx, input.userCode);
      tx.enqueue(
        input.allow
          ? sql`UPDATE device_logins SET approved_by_login_id = ${loginId} WHERE user_code = ${userCode}`
          : sql`DELETE FROM device_logins WHERE user_code = ${userCode}`,
      );
      receipt.detail = { name, decision: input.allow ? "allow" : "deny" };
      return {};
    });
  }

  @Mutation(
    () => FinishDeviceLoginPayload,
    "Asks whether a program's login has been allowed. One that was refused, has expired or was used is UNAUTHORIZED.",
  )
  @Public()
  async finishDeviceLogin(
    @Input(() => FinishDeviceLoginInput) { deviceCode }: FinishDeviceLoginInput,
    @Ctx() ctx: RequestContext,
  ): Promise<FinishDeviceLoginPayload> {
    const key = await collectKey(ctx.store, deviceCode);
    if (!key) return { key };
    const { oversight } = await loadWorkspace(ctx, key.user.workspaceId);
    return { key: { ...key, email: key.user.email, oversight } };
  }
}
