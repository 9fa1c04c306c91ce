import { graphql } from "../api/graphql";
import { type Change, useChange } from "../api/hooks";
import { useLeave } from "../ui/leaving";

const CreateSession = graphql(`
  mutation CreateSession($input: CreateSessionInput!) {
    createSession(input: $input) {
      sessionId
    }
  }
`);

/** Starts a hosted session, and opens its thread. */
export function useStartSession({ inline = false } = {}): Pick<
  Change<typeof CreateSession>,
  "mutate" | "reset" | "error"
> & { isPending: boolean } {
  const leave = useLeave();
  const start = useChange(CreateSession, {
    inline,
    onSuccess: ({ createSession }) => leave(`/sessions/${createSession.sessionId}`),
  });
  // The form stays on the screen while the thread's script loads.
  return start.isSuccess ? { ...start, isPending: true, mutate: () => undefined } : start;
}
