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
import { WaitingCount } from "../ui/tab-title";
import { type Entry, withSettledCleared } from "./entries";
import { followInbox } from "./follow-inbox";

interface Inbox {
  /** In the order in which they arrived. Undefined until the server has sent all that is open. */
  entries: Entry[] | undefined;
  clearSettled: () => void;
}

const InboxContext = createContext<Inbox | null>(null);

export function useInbox(): Inbox {
  return use(InboxContext)!;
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
      <WaitingCount value={entries.filter(({ answerable }) => answerable).length}>{children}</WaitingCount>
    </InboxContext>
  );
}
