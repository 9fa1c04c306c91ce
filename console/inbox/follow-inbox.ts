import { recheckViewer } from "../api/cache";
import { graphql, type ResultOf } from "../api/graphql";
import { follow, pollWhileDown } from "../api/live";
import { request } from "../api/request";
import { CardFields, rereadRequest, storeRequest } from "../requests/request";
import { type Entry, withOpened, withSettled } from "./entries";

const InboxEvents = graphql(
  `
    subscription InboxEvents {
      pendingRequestEvents {
        change
        request {
          ...CardFields
        }
      }
    }
  `,
  [CardFields],
);

/** Only what can change while a request is open, since an input may be megabytes long. */
const OpenRequests = graphql(`
  query OpenRequests($after: String) {
    pendingRequests(first: 100, after: $after) {
      nodes {
        id
        answerable
        autoApproveAt
        tooFewApprovers
        answers {
          id
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

type OpenRequest = ResultOf<typeof OpenRequests>["pendingRequests"]["nodes"][number];

async function readOpenRequests(after: string | null = null): Promise<OpenRequest[]> {
  const { nodes, pageInfo } = (await request(OpenRequests, { after })).pendingRequests;
  return pageInfo.hasNextPage ? [...nodes, ...(await readOpenRequests(pageInfo.endCursor))] : nodes;
}

/** Keeps the entries up to date, by the socket or else by polling, until the returned function is called. */
export function followInbox(
  change: (edit: (entries: Entry[]) => Entry[]) => void,
  onSynced: () => void,
): () => void {
  /** Each open request, with what the last poll said of it. */
  const open = new Map<string, string | null>();
  /** Open before the connection dropped, and not yet sent again. */
  let unconfirmed = new Set<string>();

  function keepOpen({ id, answerable }: OpenRequest, polled: string | null): void {
    open.set(id, polled);
    change((entries) => withOpened(entries, id, answerable));
  }

  function settle(id: string): void {
    open.delete(id);
    change((entries) => withSettled(entries, id));
  }

  function sync(missing: Iterable<string>): void {
    for (const id of missing) {
      settle(id);
      rereadRequest(id);
    }
    onSynced();
  }

  const stopPolling = pollWhileDown(readOpenRequests, (requests) => {
    const missing = new Set(open.keys());
    for (const request of requests) {
      const polled = JSON.stringify(request);
      missing.delete(request.id);
      if (open.get(request.id) === polled) continue;
      keepOpen(request, polled);
      rereadRequest(request.id);
    }
    sync(missing);
  });

  const stopFollowing = follow(InboxEvents, {
    begin() {
      unconfirmed = new Set(open.keys());
      return {};
    },
    next({ pendingRequestEvents: { change: kind, request } }) {
      if (!request) return sync(unconfirmed);
      storeRequest(request);
      unconfirmed.delete(request.id);
      if (kind !== "CLOSED") return keepOpen(request, null);
      settle(request.id);
      // It has expired and not yet been swept, or the viewer has lost sight of it.
      if (request.state === "PENDING") rereadRequest(request.id);
      // A halt cancels calls, and its banner should not wait for the next poll.
      if (request.cause === "CANCELLED") recheckViewer();
    },
  });

  return () => {
    stopPolling();
    stopFollowing();
  };
}
