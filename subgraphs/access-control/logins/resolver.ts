import {
  Check,
  Ctx,
  Field,
  Input,
  InputType,
  Mutation,
  Public,
  type RequestContext,
  Resolver,
  Scoped,
} from "../../../schema";
import { sql } from "../../../store";
import { emailAddress } from "../people/user";
import { write, Written } from "../receipts/write";
import { beginLogin, wrongPassword } from "./begin";
import { recordRefusal } from "./failed";
import { Login, loginOf } from "./login";
import { checkPassword } from "../passwords/check";

@InputType("A person's email address and password.")
class LoginInput {
  @Field(() => String, "Their email address, in any letter case.")
  @Check(emailAddress)
  email!: string;

  @Field(() => String, "Their password.")
  password!: string;
}

@Resolver()
export class LoginResolver {
  @Mutation(() => Login, "Sets the login cookie. After 5 failures in 15 minutes, an address is RATE_LIMITED.")
  @Public({ setsCookie: true })
  async login(@Input(() => LoginInput) input: LoginInput, @Ctx() ctx: RequestContext): Promise<Login> {
    const user = await checkPassword(ctx, input.email, input.password);
    if (!user) throw wrongPassword();
    const expiresAt = await ctx.store
      .transaction((tx) => beginLogin(tx, ctx, user))
      .catch((error: unknown) =>
        recordRefusal(ctx, user.workspaceId, { email: user.email, userId: user.id }, error),
      );
    return loginOf(ctx, user, expiresAt);
  }

  @Mutation(() => Written, "Ends this login, with its streams and the gate tokens that it obtained.")
  @Scoped("workspace:manage")
  async logout(@Ctx() ctx: RequestContext): Promise<Written> {
    const { loginId, principalId } = ctx.caller;
    if (!loginId) return { receiptId: null };
    const change = { operation: "logout", target: { userId: principalId }, input: {}, detail: {} } as const;
    const written = await write(ctx, change, async (tx) => {
      tx.enqueue(sql`DELETE FROM logins WHERE id = ${loginId}`);
      return {};
    });
    ctx.cookie.secret = null;
    return written;
  }
}
