import { type Caller, forbidden, ApiError } from "../../../schema";
import type { Push } from "./push";

/** What refuses the approval of a push, beyond what refuses any answer. */
export function pushApprovalRefusal(caller: Caller, push: Push): ApiError | null {
  if (caller.agentId && push.requestedBy.principal.id === caller.keyId)
    return forbidden("self_approval", "An agent key cannot approve a push that it requested.");
  return push.superseded
    ? new ApiError(
        "CHECKPOINT_MOVED",
        "The session has moved to another commit since this push was requested. Deny it, and request another.",
      )
    : null;
}
