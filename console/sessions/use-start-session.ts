import { useNavigate } from "react-router";
import { graphql } from "../api/graphql";
import { type Change, useChange } from "../api/hooks";

const CreateSession = graphql(`
  mutation CreateSession($input: CreateSessionInput!) {
    createSession(input: $input) {
      sessionId
    }
  }
`);

/** Starts a hosted session, and opens its thread. */
export function useStartSession({ inline = false } = {}): Change<typeof CreateSession> {
  const navigate = useNavigate();
  return useChange(CreateSession, {
    inline,
    onSuccess: ({ createSession }) => navigate(`/sessions/${createSession.sessionId}`),
  });
}
