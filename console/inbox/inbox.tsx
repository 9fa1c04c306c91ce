import {
  createContext,
  type PropsWithChildren,
  type ReactNode,
  use,
  useCallback,
  useEffect,
  useMemo,
  useState,
} from "react";
import { recheckViewer } from "../api/cache";
import { graphql } from "../api/graphql";
import { follow } from "../api/live";
import { CardFields, rereadRequest, storeRequest } from "../requests/request";
import { WaitingCount } from "../ui/tab-title";
import { type Entry, withOpened, withSettled, withSettledCleared } from "./entries";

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

interface Inbox {
  /** In the order in which they arrived. Undefined until the server has sent all that is open. */
  entries: Entry[] | undefined;
  clearSettled: () => void;
}

const InboxContext = createContext<Inbox | null>(null);

export function useInbox(): Inbox {
  return use(InboxContext)!;
}

function followInbox(
  change: (edit: (entries: Entry[]) => Entry[]) => void,
  onSynced: () => void,
): () => void {
  const open = new Set<string>();
  /** Open before the connection dropped, and not yet sent again. */
  let unconfirmed = new Set<string>();

  function settle(id: string): void {
    open.delete(id);
    change((entries) => withSettled(entries, id));
  }

  return follow(InboxEvents, {
    begin() {
      unconfirmed = new Set(open);
      return {};
    },
    next({ pendingRequestEvents: { change: kind, request } }) {
      if (!request) {
        for (const id of unconfirmed) {
          settle(id);
          rereadRequest(id);
        }
        return onSynced();
      }
      storeRequest(request);
      unconfirmed.delete(request.id);
      if (kind !== "CLOSED") {
        open.add(request.id);
        return change((entries) => withOpened(entries, request.id));
      }
      settle(request.id);
      // It has expired and not yet been swept, or the viewer has lost sight of it.
      if (request.state === "PENDING") rereadRequest(request.id);
      // A halt cancels calls, and its banner should not wait for the next poll.
      if (request.cause === "CANCELLED") recheckViewer();
    },
  });
}

/** Follows the viewer's open requests for as long as they are logged in, whichever screen they are on. */
export function InboxProvider({ children }: PropsWithChildren): ReactNode {
  const [entries, setEntries] = useState<Entry[]>([]);
  const [synced, setSynced] = useState(false);
  useEffect(() => followInbox(setEntries, () => setSynced(true)), []);
  const clearSettled = useCallback(() => setEntries(withSettledCleared), []);
  const inbox = useMemo(
    () => ({ entries: synced ? entries : undefined, clearSettled }),
    [synced, entries, clearSettled],
  );
  return (
    <InboxContext value={inbox}>
      <WaitingCount value={entries.filter(({ place }) => place === "open").length}>{children}</WaitingCount>
    </InboxContext>
  );
}
