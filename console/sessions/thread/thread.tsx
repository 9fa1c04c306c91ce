import { Button } from "@mantine/core";
import { ArrowDown, Radio } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Virtuoso, type VirtuosoHandle } from "react-virtuoso";
import { useConnection } from "../../api/live";
import { Empty, Failure, Loading } from "../../ui/states";
import type { Session } from "../session";
import { useFind } from "./find";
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
  const { scrollerRef, keepUp, stopFollowing } = useFollowing();
  const { found, bar } = useFind(items, turns);
  const [start] = useState(() => (found === undefined ? END : { index: found }));
  useEffect(() => {
    if (found === undefined) return;
    stopFollowing();
    list.current?.scrollToIndex(found);
  }, [found, stopFollowing]);
  return (
    <div className={classes.thread}>
      {bar}
      <Virtuoso
        ref={list}
        scrollerRef={scrollerRef}
        role="region"
        aria-label="Thread"
        data={items}
        components={SPACERS}
        initialTopMostItemIndex={start}
        defaultItemHeight={40}
        increaseViewportBy={600}
        atBottomThreshold={80}
        atBottomStateChange={setAtEnd}
        totalListHeightChanged={keepUp}
        itemContent={(place, item) => (
          <Row
            item={item}
            isFound={place === found}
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
  const { data: turns, error, refetch } = useTurns(session, transcript?.turnIds.size);
  const connection = useConnection();
  if (error && !turns) return <Failure error={error} retry={refetch} />;
  if (!transcript && connection === "polling") {
    return (
      <Empty icon={Radio} title="A thread needs a live connection">
        Something on the way to the server blocks WebSockets. Its requests can still be answered in the inbox.
      </Empty>
    );
  }
  if (!transcript || !turns) {
    return (
      <div className={classes.row}>
        <Loading rows={4} />
      </div>
    );
  }

  const unstarted = turns.filter(({ turnId }) => !transcript.turnIds.has(turnId));
  const items = [...transcript.items, ...unstarted.map(({ turnId }): Item => ({ kind: "message", turnId }))];
  if (items.length === 0) {
    return (
      <Empty icon={Radio} title="No calls yet">
        Each call that this agent makes appears here as it happens.
      </Empty>
    );
  }
  return <Rows items={items} turns={turns} />;
}
