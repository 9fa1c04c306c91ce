import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { queryClient } from "../api/cache";
import { serverNow } from "../api/clock";
import type { ApiError } from "../api/errors";
import { graphql, type ResultOf, type Schema } from "../api/graphql";
import { request } from "../api/request";

export const CardFields = graphql(`
  fragment CardFields on Request {
    id
    kind
    tool
    input
    redaction
    summary
    reason
    rule
    folder
    teamRules
    places {
      team
      role
      filledBy {
        displayName
      }
    }
    escalations {
      team
      at
      reached
    }
    requester {
      displayName
      agentName
    }
    userRequest
    addresses {
      hint
      origin
    }
    riskyParts {
      folder
      reason
      span {
        start
        end
      }
    }
    state
    cause
    createdAt
    expiresAt
    startedAt
    finishedAt
    autoApproveAt
    approvalsNeeded
    tooFewApprovers
    tooFewByRole
    rememberable
    answerable
    deniable
    unanswerableReason
    unanswerableMessage
    answers {
      id
      decision
      reason
      createdAt
      answeredBy {
        actorUserId
        displayName
        principal {
          kind
        }
      }
    }
    questions {
      questionId
      prompt
      header
      multiSelect
      options {
        optionId
        label
        description
      }
    }
    questionAnswers {
      question
      selected
      freeText
    }
    result {
      isError
      content
      link
    }
    push {
      repositoryName
      targetBranch
      gitCommit
      commitCount
      fileCount
      commits {
        hash
        subject
        author
      }
      files {
        path
        change
        additions
        deletions
      }
    }
    session {
      id
      title
    }
  }
`);

export type Request = ResultOf<typeof CardFields>;

const RequestQuery = graphql(
  `
    query Request($id: ID!) {
      request(id: $id) {
        ...CardFields
      }
    }
  `,
  [CardFields],
);

const POLL_MS = 1500;
/** No event tells of a share that changes who sees a settled request, or who can approve an open one. */
const RECHECK_MS = 5000;

const PROGRESS: Record<Schema<"CallState">, number> = {
  PENDING: 0,
  APPROVED: 1,
  STARTED: 2,
  UNKNOWN: 3,
  EXECUTED: 4,
  FAILED: 4,
  DENIED: 4,
};

/** News of a request comes by the socket, by queries and by answers, in any order. It never goes backward. */
function later(known: Request | null | undefined, news: Request | null): Request | null {
  if (!known || !news) return news;
  const lead = PROGRESS[known.state] - PROGRESS[news.state] || known.answers.length - news.answers.length;
  return lead > 0 ? known : news;
}

function keyOf(id: string): string[] {
  return ["request", id];
}

/** Every card of a request, on any screen, draws from this one copy. */
export function storeRequest(news: Request): void {
  queryClient.setQueryData<Request | null>(keyOf(news.id), (known) => later(known, news));
}

export function rereadRequest(id: string): void {
  void queryClient.invalidateQueries({ queryKey: keyOf(id) });
}

/** Reads it again, and gives what is then known of it. */
export async function freshRequest(id: string): Promise<Request | null | undefined> {
  await queryClient.invalidateQueries({ queryKey: keyOf(id) });
  return queryClient.getQueryData(keyOf(id));
}

/** The inbox tells of a request only while it is open, so what happens next is asked for. */
function isMoving({ state, expiresAt }: Request): boolean {
  return state === "PENDING" ? Date.parse(expiresAt) <= serverNow() : PROGRESS[state] < PROGRESS.UNKNOWN;
}

/** Its data is null for a request that the viewer does not see. */
export function useRequest(id: string, { poll = false } = {}): UseQueryResult<Request | null> {
  return useQuery({
    queryKey: keyOf(id),
    async queryFn() {
      const news = await request(RequestQuery, { id }).catch((error: ApiError) => {
        if (error.code === "NOT_FOUND") return { request: null };
        throw error;
      });
      return later(queryClient.getQueryData(keyOf(id)), news.request);
    },
    staleTime: ({ state: { data } }) => (data && !isMoving(data) ? RECHECK_MS : 0),
    refetchInterval({ state: { data } }) {
      if (poll || (data && isMoving(data))) return POLL_MS;
      const isPlain = data?.state === "PENDING" && data.approvalsNeeded < 2 && data.places.length === 0;
      return isPlain ? false : RECHECK_MS;
    },
    meta: { live: true },
  });
}
