// A mutation is let in before its transaction has any lock, and the caller may lose their access while it
// waits for one. So each check that it passes is noted, and made again under the lock.
import { isOutage, sql, type Transaction } from "../../store";
import type { AccessCheck, RequestContext } from "../context";
import { forbidden, unauthorized } from "../errors";
import { credentialIsLive } from "../authentication";
import { roleOf } from "./predicates";
import type { Role } from "./viewer";

type Check<Args extends unknown[]> = (ctx: RequestContext, ...args: Args) => Promise<void>;

/** Makes a check one that `confirmAccess` repeats, whether a directive or a resolver calls it. */
export function confirmable<Args extends unknown[]>(check: Check<Args>): Check<Args> {
  return async (ctx, ...args) => {
    await check(ctx, ...args);
    ctx.passedChecks?.push((later) => check(later, ...args));
  };
}

/**
 * Leaves a check to `confirmAccess` alone, which saves a round trip. `work` must change nothing but through `write`.
 * If it ends before the check has passed, the check is made then, so its outcome reaches nobody who lacks access.
 */
export async function checkingUnderLock<Result>(
  ctx: RequestContext,
  check: AccessCheck,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  let isDue = true;
  (ctx.passedChecks ??= []).push(async (locked) => {
    await check(locked);
    isDue = false;
  });
  try {
    return await work();
  } catch (error) {
    if (isOutage(error)) isDue = false;
    throw error;
  } finally {
    if (isDue) await check(ctx);
  }
}

async function checkCallerUnchanged({ db, caller }: RequestContext): Promise<void> {
  const { live, role, keepsScopes } = await db.one<{
    live: boolean;
    role: Role | null;
    keepsScopes: boolean;
  }>(sql`
    SELECT ${credentialIsLive(caller)} AS live, ${roleOf(caller)} AS role,
      NOT EXISTS (SELECT FROM api_keys WHERE id = ${caller.keyId} AND NOT scopes @> ${caller.scopes}::text[]) AS keeps_scopes`);
  if (!live) throw unauthorized();
  if (role !== caller.role) throw forbidden("role", "Your role has just changed, so this was not done.");
  if (!keepsScopes) throw forbidden("scope", "This key has just lost a scope, so this was not done.");
}

/** Throws unless the caller still has all the access by which the running mutation was let in. */
export async function confirmAccess(ctx: RequestContext, tx: Transaction): Promise<void> {
  const locked = ctx.within(tx);
  // All at once, for one round trip. The first in order is the one that a later request would meet.
  const checks = [checkCallerUnchanged, ...(ctx.passedChecks ?? [])];
  for (const outcome of await Promise.allSettled(checks.map((check) => check(locked))))
    if (outcome.status === "rejected") throw outcome.reason;
}
