import { Button } from "@mantine/core";
import { ArrowDown, Radio } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Virtuoso, type VirtuosoHandle } from "react-virtuoso";
import { Empty, Loading } from "../../ui/states";
import type { Session } from "../session";
import { Row } from "./row";
import classes from "./thread.module.css";
import type { Item } from "./transcript";
import { useFollowing } from "./use-following";
import { useTranscript } from "./use-transcript";
import { type Turn, useTurns } from "./use-turns";

const END = { index: "LAST", align: "end" } as const;
const SPACERS = {
  Header: () => <div className={classes.spacer} />,
  Footer: () => <div className={classes.spacer} />,
};

/** Only the rows near the screen are drawn, so a thread of any length scrolls alike. */
function Rows({ items, turns }: { items: Item[]; turns: Turn[] }): ReactNode {
  const list = useRef<VirtuosoHandle>(null);
  const [isAtEnd, setAtEnd] = useState(true);
  const toEnd = (): void => list.current?.scrollToIndex(END);
  const { scrollerRef, keepUp } = useFollowing();
  return (
    <div className={classes.thread}>
      <Virtuoso
        ref={list}
        scrollerRef={scrollerRef}
        role="region"
        aria-label="Thread"
        data={items}
        components={SPACERS}
        initialTopMostItemIndex={END}
        defaultItemHeight={40}
        increaseViewportBy={600}
        atBottomThreshold={80}
        atBottomStateChange={setAtEnd}
        totalListHeightChanged={keepUp}
        itemContent={(_, item) => (
          <Row
            item={item}
            turn={item.kind === "message" ? turns.find(({ turnId }) => turnId === item.turnId) : undefined}
          />
        )}
      />
      {!isAtEnd && (
        <Button
          className={classes.latest}
          variant="default"
          size="xs"
          radius="xl"
          leftSection={<ArrowDown />}
          onClick={toEnd}
        >
          Latest
        </Button>
      )}
    </div>
  );
}

export function Thread({ session, onChange }: { session: Session; onChange: () => void }): ReactNode {
  const transcript = useTranscript(session, onChange);
  const turns = useTurns(session, transcript?.turnIds.size);
  if (!transcript || !turns) {
    return (
      <div className={classes.row}>
        <Loading rows={4} />
      </div>
    );
  }

  const unstarted = turns.filter(({ turnId }) => !transcript.turnIds.has(turnId));
  const items = [
    ...transcript.items,
    ...unstarted.map(({ turnId }): Item => ({ kind: "message", turnId, isWaiting: true })),
  ];
  if (items.length === 0) {
    return (
      <Empty icon={Radio} title="No calls yet">
        Each call that this agent makes appears here as it happens.
      </Empty>
    );
  }
  return <Rows items={items} turns={turns} />;
}
