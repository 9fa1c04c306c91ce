import { Button, Group, Kbd, Stack, Text } from "@mantine/core";
import { useDocumentVisibility } from "@mantine/hooks";
import { type ReactNode, use, useEffect, useLayoutEffect } from "react";
import { RequestCard } from "../requests/request-card";
import { Page } from "../ui/page";
import { Loading } from "../ui/states";
import { WaitingCount } from "../ui/tab-title";
import { count } from "../ui/words";
import { Answered } from "./answered";
import { EmptyInbox } from "./empty-inbox";
import type { Entry } from "./entries";
import { useInbox } from "./inbox";
import { Steady } from "./steady";

const LINGER_MS = 4000;
const KEYS = { J: "next", K: "previous", A: "allow", D: "deny", R: "give a reason", "/": "search" };

/** Settled cards go by themselves only when that cannot move an open one before someone's eyes. */
function useClearing(open: number, settled: number): void {
  const { clearSettled } = useInbox();
  const isHidden = useDocumentVisibility() === "hidden";
  useLayoutEffect(clearSettled, [clearSettled]);
  useEffect(() => {
    if (settled === 0 || (open > 0 && !isHidden)) return;
    const timer = setTimeout(clearSettled, LINGER_MS);
    return () => clearTimeout(timer);
  }, [open, settled, isHidden, clearSettled]);
}

function Cards({ entries }: { entries: Entry[] }): ReactNode {
  return (
    <Stack gap="md">
      {entries.map(({ id }) => (
        <Steady key={id} id={id}>
          <RequestCard id={id} place="inbox" />
        </Steady>
      ))}
      <Group gap="lg" justify="center" visibleFrom="sm" mt={4}>
        {Object.entries(KEYS).map(([key, action]) => (
          <Text key={key} size="xs" c="dimmed">
            <Kbd size="xs">{key}</Kbd> {action}
          </Text>
        ))}
      </Group>
    </Stack>
  );
}

function describeWaiting(yours: number, others: number): string {
  const waiting = (amount: number): string => `${count(amount, "request is", "requests are")} waiting`;
  if (others === 0) return yours > 0 ? `${waiting(yours)}.` : "Nothing is waiting.";
  return yours > 0
    ? `${waiting(yours)} for you, and ${others} for others.`
    : `${waiting(others)} for others.`;
}

export default function InboxScreen(): ReactNode {
  const { entries, clearSettled } = useInbox();
  const cards = entries?.filter(({ place }) => place !== "cleared") ?? [];
  const cleared = entries?.filter(({ place }) => place === "cleared") ?? [];
  const open = cards.filter(({ place }) => place === "open").length;
  const settled = cards.length - open;
  const yours = use(WaitingCount);
  useClearing(open, settled);

  return (
    <Page
      narrow
      title="Inbox"
      description={
        <span role="status">{entries ? describeWaiting(yours, open - yours) : "Looking for requests…"}</span>
      }
      actions={
        cards.length > 0 && (
          <Button
            variant="default"
            size="xs"
            onClick={clearSettled}
            style={{ visibility: settled > 0 ? "visible" : "hidden" }}
          >
            Clear settled
          </Button>
        )
      }
    >
      {!entries ? <Loading /> : cards.length > 0 ? <Cards entries={cards} /> : <EmptyInbox />}
      {cleared.length > 0 && <Answered ids={cleared.map(({ id }) => id).reverse()} />}
    </Page>
  );
}
