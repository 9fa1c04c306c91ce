import { useEffect } from "react";
import { graphql, type ResultOf } from "../../api/graphql";
import { useAllPages } from "../../api/hooks";
import type { Query } from "../../ui/states";
import type { Session } from "../session";

const Turns = graphql(`
  query Turns($sessionId: ID!, $after: String) {
    turns(sessionId: $sessionId, first: 100, after: $after) {
      nodes {
        turnId
        message
        status
        createdAt
        createdBy {
          displayName
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export type Turn = ResultOf<typeof Turns>["turns"]["nodes"][number];

const QUEUE_POLL_MS = 2000;

/**
 * People's messages are in the turns and not in the events. They are read again when an event names a new turn or
 * status, and by polling while a turn runs, since a message that is queued behind it raises no event.
 */
export function useTurns(session: Session, turnsSeen: number | undefined): Query<Turn[]> {
  const { id: sessionId, kind, status, currentTurnId } = session;
  const enabled = kind === "HOSTED";
  const refetchInterval = (currentTurnId !== null || status === "QUEUED") && QUEUE_POLL_MS;
  const { data, error, refetch } = useAllPages(Turns, { sessionId }, ({ turns }) => turns, {
    enabled,
    refetchInterval,
  });
  useEffect(() => {
    if (enabled) void refetch();
  }, [enabled, status, turnsSeen, refetch]);
  return { data: enabled ? data : [], error, refetch };
}
