import { ApiError, automaticActor, type RequestContext } from "../../../schema";
import { recordAudit } from "../audit/record";
import { User } from "../people/user";

/** The actor is the policy that refused, since nobody knows who tried. */
export async function recordFailedLogin(ctx: RequestContext, email: string, cause: string): Promise<void> {
  const user = await ctx.store.repository(User).findOneBy({ email });
  // An unknown address is left out of the log, as it may be a password in the wrong field.
  if (!user)
    return ctx.log.warn({ address: ctx.request.ipAddress }, "a login failed for an unknown email address");
  await record(ctx, user.workspaceId, {
    email,
    userId: user.id,
    cause: user.disabledAt ? "disabled" : cause,
  });
}

function record(
  { store, request: { ipAddress } }: RequestContext,
  workspaceId: string,
  detail: object,
): Promise<void> {
  const actor = automaticActor("policy", workspaceId);
  return store.transaction(async (tx) =>
    recordAudit(tx, { workspaceId, action: "login_failed", actor, detail: { ...detail, ipAddress } }),
  );
}

/** For someone who has proved who they are, and whom the workspace still refuses. It throws the error on. */
export async function recordRefusal(
  ctx: RequestContext,
  workspaceId: string,
  who: object,
  error: unknown,
): Promise<never> {
  if (error instanceof ApiError)
    await record(ctx, workspaceId, { ...who, cause: error.details?.reason_code ?? error.code.toLowerCase() });
  throw error;
}
