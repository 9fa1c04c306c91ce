interface CallKey {
  sessionId: string;
  turnId: string | null;
  toolUseId: string;
}

/** A thread that opens at this call. */
export function callAddress({ sessionId, turnId, toolUseId }: CallKey): string {
  return `/sessions/${sessionId}?${new URLSearchParams({ call: toolUseId, ...(turnId && { turn: turnId }) })}`;
}
