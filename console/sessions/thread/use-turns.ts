import { useEffect } from "react";
import { graphql, type ResultOf } from "../../api/graphql";
import { useAllPages } from "../../api/hooks";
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

/** People's messages are in the turns and not in the events, so they are read again when an event names a new turn. */
export function useTurns(
  { id: sessionId, kind }: Session,
  turnsSeen: number | undefined,
): Turn[] | undefined {
  const enabled = kind === "HOSTED";
  const { data, isError, refetch } = useAllPages(Turns, { sessionId }, ({ turns }) => turns, { enabled });
  const isBehind = data !== undefined && turnsSeen !== undefined && turnsSeen > data.length;
  useEffect(() => {
    if (isBehind) void refetch();
  }, [isBehind, turnsSeen, refetch]);
  return data ?? (enabled && !isError ? undefined : []);
}
