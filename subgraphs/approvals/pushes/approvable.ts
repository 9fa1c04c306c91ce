import { type Caller, forbidden, Refusal } from "../../../schema";
import type { Push } from "./push";

/** What refuses the approval of a push, beyond what refuses any answer. */
export function pushApprovalRefusal(caller: Caller, push: Push): Refusal | null {
  if (caller.agentId && push.requestedBy.principal.id === caller.keyId)
    return forbidden("self_approval", "An agent key cannot approve a push that it requested.");
  return push.superseded
    ? new Refusal(
        "CHECKPOINT_MOVED",
        "The session has moved to another commit since this push was requested. Deny it, and request another.",
      )
    : null;
}
