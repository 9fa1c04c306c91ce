import { Refusal, type RequestContext } from "../../../schema";
import { sql } from "../../../store";
import { hashPassword, isPassword } from "../people/passwords";
import type { User } from "../people/user";

const MAX_FAILURES = 5;

/** An attempt counts as a failure until it succeeds, so that guesses sent together cannot pass the limit. */
async function countAttempt({ store }: RequestContext, email: string): Promise<void> {
  const { failures, seconds } = await store.one<{ failures: number; seconds: number }>(sql`
    INSERT INTO login_attempts AS earlier VALUES (${email}, 1, now() + interval '15 minutes')
    ON CONFLICT (email) DO UPDATE SET
      failures = CASE WHEN earlier.forgotten_at > now() THEN earlier.failures + 1 ELSE 1 END,
      forgotten_at = CASE WHEN earlier.forgotten_at > now() THEN earlier.forgotten_at ELSE excluded.forgotten_at END
    RETURNING failures, ceil(extract(epoch FROM forgotten_at - now()))::int AS seconds`);
  if (failures > MAX_FAILURES) {
    const message = `Too many failed attempts. Try again in ${Math.ceil(seconds / 60)} minutes.`;
    throw new Refusal("RATE_LIMITED", message, { retry_after_seconds: seconds });
  }
}

/** An unknown address takes as long as a wrong password, and gets the same answer. */
export async function checkPassword(ctx: RequestContext, email: string, password: string): Promise<User> {
  await countAttempt(ctx, email);
  const user = await ctx.store.first<User>(sql`SELECT * FROM users WHERE email = ${email} AND disabled_at IS NULL`);
  if (!user) await hashPassword(password, ctx.settings);
  if (!user || !(await isPassword(password, user.passwordHash))) {
    throw new Refusal("UNAUTHORIZED", "The email address or password is wrong.");
  }
  await ctx.store.run(sql`DELETE FROM login_attempts WHERE email = ${email}`);
  return user;
}
