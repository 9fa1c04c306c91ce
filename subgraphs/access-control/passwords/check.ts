import { IsNull } from "typeorm";
import { ApiError, type RequestContext } from "../../../schema";
import { type Queryable, sql, type Sql } from "../../../store";
import { recordFailedLogin } from "../logins/failed";
import { User } from "../people/user";
import { hashPassword, isPassword } from "./hash";

const MAX_FAILURES = 5;

/** `attempts` gives the address's row of `login_attempts`. */
async function refusePast(db: Queryable, allowedFailures: number, attempts: Sql): Promise<void> {
  const limited = await db.first<{ seconds: number }>(sql`
    WITH attempts AS (${attempts})
    SELECT ceil(extract(epoch FROM forgotten_at - now()))::int AS seconds FROM attempts
    WHERE failures > ${allowedFailures} AND forgotten_at > now()`);
  if (!limited) return;
  const message = `Too many failed attempts. Try again in ${Math.ceil(limited.seconds / 60)} min.`;
  throw new ApiError("RATE_LIMITED", message, { retry_after_seconds: limited.seconds });
}

function assertAttemptLeft(db: Queryable, email: string): Promise<void> {
  return refusePast(db, MAX_FAILURES - 1, sql`SELECT * FROM login_attempts WHERE email = ${email}`);
}

function countFailure(db: Queryable, email: string): Promise<void> {
  const counted = sql`
    INSERT INTO login_attempts AS earlier VALUES (${email}, 1, now() + interval '15 minutes')
    ON CONFLICT (email) DO UPDATE SET
      failures = CASE WHEN earlier.forgotten_at > now() THEN earlier.failures + 1 ELSE 1 END,
      forgotten_at = CASE WHEN earlier.forgotten_at > now() THEN earlier.forgotten_at ELSE excluded.forgotten_at END
    RETURNING *`;
  return refusePast(db, MAX_FAILURES, counted);
}

export async function forgetFailures(db: Queryable, email: string): Promise<void> {
  await db.rows(sql`DELETE FROM login_attempts WHERE email = ${email}`);
}

/**
 * Null for a wrong password, and for an unknown address, which takes as long. The limit is applied again
 * after hashing, so that guesses sent together learn no more than guesses sent in turn.
 */
export async function checkPassword(
  ctx: RequestContext,
  email: string,
  password: string,
): Promise<User | null> {
  const { store, settings } = ctx;
  await assertAttemptLeft(store, email);
  const user = await store.repository(User).findOneBy({ email, disabledAt: IsNull() });
  if (!user?.passwordHash) await hashPassword(password, settings);
  if (!user?.passwordHash || !(await isPassword(password, user.passwordHash))) {
    await recordFailedLogin(ctx, email, "wrong_password");
    await countFailure(store, email);
    return null;
  }
  await assertAttemptLeft(store, email);
  await forgetFailures(store, email);
  return user;
}
