import { Button, Group, Kbd, Stack, Text } from "@mantine/core";
import { useDocumentVisibility, useHotkeys } from "@mantine/hooks";
import { type ReactNode, useEffect, useLayoutEffect } from "react";
import { moveFocus } from "../requests/card-keys";
import { RequestCard } from "../requests/request-card";
import { Page } from "../ui/page";
import { Loading } from "../ui/states";
import { count } from "../ui/words";
import { Answered } from "./answered";
import { EmptyInbox } from "./empty-inbox";
import type { Entry } from "./entries";
import { useInbox } from "./inbox";
import { Steady } from "./steady";

const LINGER_MS = 4000;
const KEYS = { J: "next", K: "previous", A: "allow", D: "deny", R: "give a reason" };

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

export default function InboxScreen(): ReactNode {
  const { entries, clearSettled } = useInbox();
  const cards = entries?.filter(({ place }) => place !== "cleared") ?? [];
  const cleared = entries?.filter(({ place }) => place === "cleared") ?? [];
  const open = cards.filter(({ place }) => place === "open").length;
  const settled = cards.length - open;
  useClearing(open, settled);
  useHotkeys([
    ["j", () => moveFocus(1)],
    ["k", () => moveFocus(-1)],
  ]);

  return (
    <Page
      narrow
      title="Inbox"
      description={
        <span role="status">
          {open > 0 ? `${count(open, "request is", "requests are")} waiting.` : "Nothing is waiting."}
        </span>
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
