// Calls and answers know nothing of the features around them. Those add their hooks in the subgraph's index.ts.
import type { Actor, ApiError, RequestContext } from "../../../schema";
import type { LockedSession } from "../../sessions";
import type { Call } from "./call";
import type { CallOutline } from "./contents";

/** Those that are given a session run in its transaction, and so commit with what they tell of. */
export interface CallHooks {
  recorded?: (session: LockedSession, call: Call) => void;
  /** After the text of these calls has been masked or removed. Any copy of it must go too. */
  textChanged?: (session: LockedSession, callIds: string[]) => void;
  requestOpened?: (session: LockedSession, call: Call) => void;
  requestEscalated?: (session: LockedSession, call: Call) => void;
  requestClosed?: (session: LockedSession, call: Call) => void;
  /** After every move of a stored call. */
  moved?: (session: LockedSession, call: Call, actor: Actor) => void;
  /** With the whole result, which may not be stored. Whatever a later decision needs of it is noted here. */
  succeeded?: (session: LockedSession, call: Call, content: string) => void;
  /** Why the caller may not approve this request, beyond what refuses any answer. */
  approvalRefusal?: (ctx: RequestContext, call: CallOutline) => Promise<ApiError | null>;
}

export const callHooks: CallHooks[] = [];
