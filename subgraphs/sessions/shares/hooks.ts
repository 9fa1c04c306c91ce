import type { LockedSession } from "../sessions/locked-session";

/** Each runs in the transaction that changes a session's share. Higher subgraphs add theirs in their index.ts. */
export const shareHooks: ((session: LockedSession) => void)[] = [];
