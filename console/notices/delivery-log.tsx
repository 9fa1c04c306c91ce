import { Anchor, Group, NativeSelect, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { graphql, type ResultOf, type Schema } from "../api/graphql";
import { usePages } from "../api/hooks";
import { Summary } from "../requests/summary";
import { Ago, count, formatTime, Loaded, LoadMore, Safe, Section, sentenceCase } from "../ui";
import { NoticeState, POLL } from "./notice-state";
import classes from "./rows.module.css";

const Notices = graphql(`
  query Notices($state: NoticeState, $after: String) {
    notices(state: $state, first: 20, after: $after) {
      nodes {
        id
        event
        requestId
        summary
        receiverName
        state
        attempts
        problem
        createdAt
        nextAttemptAt
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

type Notice = ResultOf<typeof Notices>["notices"]["nodes"][number];

const FILTERS = [
  { value: "", label: "All notices" },
  { value: "PENDING", label: "Not yet delivered" },
  { value: "FAILED", label: "Failed" },
];

function Subject({ event, requestId, summary }: Notice): ReactNode {
  if (event === "TEST") return <Text>A test notice</Text>;
  if (summary === null) return <Text c="dimmed">A request in a session that you do not see</Text>;
  return (
    <Anchor component={Link} to={`/requests/${requestId}`} c="inherit" lineClamp={2}>
      <Summary>{summary}</Summary>
    </Anchor>
  );
}

function NoticeRow({ notice }: { notice: Notice }): ReactNode {
  const { event, receiverName, attempts, problem, createdAt, nextAttemptAt } = notice;
  return (
    <li>
      <div className={classes.main}>
        <Group justify="space-between" align="flex-start" wrap="nowrap" gap="sm">
          <Subject {...notice} />
          <NoticeState {...notice} />
        </Group>
        <Text size="xs" c="dimmed">
          {sentenceCase(event)} · <Safe>{receiverName ?? ""}</Safe> · <Ago at={createdAt} />
          {attempts > 1 && ` · ${count(attempts, "attempt")}`}
        </Text>
        {problem && (
          <Text size="xs">
            {problem}
            {nextAttemptAt && ` Next attempt: ${formatTime(nextAttemptAt)}.`}
          </Text>
        )}
      </div>
    </li>
  );
}

export function DeliveryLog(): ReactNode {
  const [state, setState] = useState<Schema<"NoticeState"> | "">("");
  const pages = usePages(Notices, { state: state || null }, ({ notices }) => notices, POLL);
  return (
    <Section
      title="Delivery log"
      description="The last 30 days, for these webhooks and this device."
      actions={
        <NativeSelect
          aria-label="Which notices"
          data={FILTERS}
          value={state}
          onChange={(event) => setState(event.target.value as typeof state)}
        />
      }
    >
      <Loaded query={pages}>
        {(notices) =>
          notices.length === 0 ? (
            <Text c="dimmed">{state ? "None." : "Nothing has been sent yet."}</Text>
          ) : (
            <ul className={classes.rows}>
              {notices.map((notice) => (
                <NoticeRow key={notice.id} notice={notice} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <LoadMore pages={pages} />
    </Section>
  );
}
