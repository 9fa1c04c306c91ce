import { Alert, Divider, Text } from "@mantine/core";
import { CircleAlert } from "lucide-react";
import { memo, type ReactNode } from "react";
import { LongText } from "../../requests/parameters/long-text";
import { RequestCard } from "../../requests/request-card";
import { Prose, Safe } from "../../ui/safe-text";
import { Ago } from "../../ui/time";
import { SCRIPT_MARK } from "../sample";
import { CallRow } from "./call-row";
import classes from "./thread.module.css";
import type { Item } from "./transcript";
import type { Turn } from "./use-turns";

const UNSTARTED: Partial<Record<Turn["status"], string>> = { QUEUED: "queued", CANCELLED: "cancelled" };

function Message({ turn }: { turn: Turn }): ReactNode {
  const { message, createdBy, createdAt, status } = turn;
  const scriptStart = message.includes(SCRIPT_MARK) ? message.indexOf(SCRIPT_MARK) : message.length;
  return (
    <div className={classes.message}>
      <Text size="xs" c="dimmed">
        <Safe>{createdBy?.displayName ?? "An agent key"}</Safe>
        {" · "}
        {UNSTARTED[status] ?? <Ago at={createdAt} />}
      </Text>
      <div className={classes.bubble}>
        <Prose>{message.slice(0, scriptStart).trimEnd()}</Prose>
        {scriptStart < message.length && (
          <details>
            <summary>Script</summary>
            <LongText text={message.slice(scriptStart)} />
          </details>
        )}
      </div>
    </div>
  );
}

/** A reply stays text. Only its fenced code is set apart. */
function Reply({ text }: { text: string }): ReactNode {
  return (
    <div className={classes.reply}>
      {text
        .split(/^```.*\n([^]*?)\n```$/m)
        .map((part, index) =>
          index % 2 ? (
            <LongText key={index} text={part} lines={40} />
          ) : (
            part.trim() && <Prose key={index}>{part.trim()}</Prose>
          ),
        )}
    </div>
  );
}

interface RowProps {
  item: Item;
  turn: Turn | undefined;
  /** A search or a link has led to it. */
  isFound: boolean;
}

function contentOf({ item, turn, isFound }: RowProps): ReactNode {
  switch (item.kind) {
    case "message":
      return turn && <Message turn={turn} />;
    case "reply":
      return <Reply text={item.text} />;
    case "call":
      return item.requestId ? (
        <RequestCard id={item.requestId} place="thread" />
      ) : (
        <CallRow key={String(isFound)} call={item} startsOpen={isFound} />
      );
    case "note":
      return <Divider label={item.text} color="var(--line)" my={6} />;
    case "error":
      return (
        <Alert color="red" icon={<CircleAlert />} p="sm" role="note">
          <Prose>{item.text}</Prose>
        </Alert>
      );
  }
}

export const Row = memo(function Row(props: RowProps): ReactNode {
  return (
    <div className={classes.row} aria-current={props.isFound || undefined}>
      {contentOf(props)}
    </div>
  );
});
