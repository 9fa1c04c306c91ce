import { automaticActor, type RequestContext } from "../../../schema";
import { recordAudit } from "../audit/record";
import { User } from "../people/user";

/** The actor is the policy that refused, since nobody knows who tried. */
export function recordFailedLogin(ctx: RequestContext, email: string, cause: string): Promise<void> {
  const { ipAddress } = ctx.request;
  return ctx.store.transaction(async (tx) => {
    const user = await tx.repository(User).findOneBy({ email });
    // An unknown address is left out of the log, as it may be a password in the wrong field.
    if (!user) return ctx.log.warn({ address: ipAddress }, "a login failed for an unknown email address");
    const { id: userId, workspaceId, disabledAt } = user;
    recordAudit(tx, {
      workspaceId,
      action: "login_failed",
      actor: automaticActor("policy", workspaceId),
      detail: { email, userId, ipAddress, cause: disabledAt ? "disabled" : cause },
    });
  });
}
