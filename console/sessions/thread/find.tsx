import { ActionIcon, Group, Text } from "@mantine/core";
import { ChevronDown, ChevronUp } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useSearchParams } from "react-router";
import { textsIn, wordsOf } from "../../../policy/words";
import { SearchBox } from "../../ui/search-box";
import classes from "./thread.module.css";
import type { Item } from "./transcript";
import type { Turn } from "./use-turns";

/** An item is replaced when it changes, so its text is put together once. */
const searchable = new WeakMap<object, string>();

function textOf(item: Item, turns: Turn[]): string {
  if (item.kind === "message")
    return wordsOf(turns.find(({ turnId }) => turnId === item.turnId)?.message ?? "").join(" ");
  if (!searchable.has(item)) {
    const content = item.kind === "call" ? [item.tool, item.input, item.result?.content] : item.text;
    searchable.set(item, wordsOf(textsIn(content).join(" ")).join(" "));
  }
  return searchable.get(item)!;
}

interface Finding {
  /** The place of the item to show: a match of the search, or else the call that the address names. */
  found: number | undefined;
  bar: ReactNode;
}

/** The browser's own search sees only the rows that are drawn. */
export function useFind(items: Item[], turns: Turn[]): Finding {
  const [params] = useSearchParams();
  const [{ q, step }, setSearch] = useState({ q: "", step: 0 });
  const matches = useMemo(() => {
    const words = wordsOf(q);
    const isMatch = (item: Item): boolean => words.every((word) => textOf(item, turns).includes(word));
    return words.length > 0 ? items.flatMap((item, place) => (isMatch(item) ? place : [])) : [];
  }, [q, items, turns]);
  const linked = items.findIndex(
    (item) =>
      item.kind === "call" && item.toolUseId === params.get("call") && item.turnId === params.get("turn"),
  );
  const move = (by: number): void =>
    setSearch({ q, step: (step + by + matches.length) % matches.length || 0 });

  const bar = (
    <form
      role="search"
      className={classes.find}
      onSubmit={(event) => {
        event.preventDefault();
        move(1);
      }}
    >
      <Group gap={4} wrap="nowrap">
        <SearchBox label="Search this thread" onSearch={(q) => setSearch({ q, step: 0 })} />
        {q && (
          <>
            <Text role="status" size="xs" c="dimmed" flex="none" px={4}>
              {matches.length > 0 ? `${step + 1} of ${matches.length}` : "No match"}
            </Text>
            <ActionIcon variant="subtle" color="gray" aria-label="Previous match" onClick={() => move(-1)}>
              <ChevronUp />
            </ActionIcon>
            <ActionIcon variant="subtle" color="gray" aria-label="Next match" onClick={() => move(1)}>
              <ChevronDown />
            </ActionIcon>
          </>
        )}
      </Group>
    </form>
  );
  return { found: q ? matches[step] : linked === -1 ? undefined : linked, bar };
}
