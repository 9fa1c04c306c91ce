import { Anchor, Badge, Card, Group, Modal, Stack, Text } from "@mantine/core";
import { Scale } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { startOfLast } from "../api/days";
import { graphql, type ResultOf } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { Summary } from "../requests/summary";
import { VerdictBadge } from "../requests/verdict";
import {
  type Closable,
  count,
  DataTable,
  DialogButton,
  Empty,
  ListHeading,
  Loaded,
  Muted,
  Named,
} from "../ui";
import { type Review, type Rules, useReview } from "./rules";

const DAYS = 30;

const RuleCounts = graphql(`
  query RuleCounts($since: DateTimeISO) {
    ruleCounts(since: $since) {
      rule
      allowed
      asked
      approved
      denied
      watched
    }
  }
`);

const WatchedCalls = graphql(`
  query WatchedCalls($rule: ID!, $since: DateTimeISO) {
    watchedCalls(rule: $rule, since: $since) {
      callId
      sessionId
      summary
    }
  }
`);

type Counts = ResultOf<typeof RuleCounts>["ruleCounts"][number];
type Row = Counts & { inForce?: Review["rules"][number] };

const NONE = { allowed: 0, asked: 0, approved: 0, denied: 0, watched: 0 };

function Watched({ rule, watched, onClose }: Counts & Closable): ReactNode {
  const query = useGraph(WatchedCalls, { rule, since: startOfLast(DAYS) });
  return (
    <Modal opened onClose={onClose} title={`Calls that ${rule} would have changed`} size="lg">
      <Loaded query={query}>
        {({ watchedCalls }) => (
          <Stack gap="sm">
            {watchedCalls.map(({ callId, sessionId, summary }) => (
              <Anchor key={callId} component={Link} to={`/sessions/${sessionId}`} c="inherit">
                <Summary>{summary}</Summary>
              </Anchor>
            ))}
            {watchedCalls.length < watched && (
              <Text c="dimmed">
                Only counted: {count(watched - watchedCalls.length, "call")}, older or in sessions that you do
                not see.
              </Text>
            )}
          </Stack>
        )}
      </Loaded>
    </Modal>
  );
}

function amount(calls: number): ReactNode {
  return calls > 0 ? calls.toLocaleString("en") : <Muted>0</Muted>;
}

function Standing({ inForce }: Row): ReactNode {
  if (!inForce) return <Badge color="gray">Removed</Badge>;
  return (
    <Group gap={4}>
      <VerdictBadge verdict={inForce.then} />
      {inForce.watch && <Badge color="gray">Watched</Badge>}
    </Group>
  );
}

function rowsOf(rules: Review["rules"], counts: Counts[]): Row[] {
  const rows = new Map<string, Row>(
    rules.map((rule) => [rule.id, { rule: rule.id, ...NONE, inForce: rule }]),
  );
  for (const each of counts) rows.set(each.rule, { ...rows.get(each.rule), ...each });
  return [...rows.values()];
}

function CountTable({ rows }: { rows: Row[] }): ReactNode {
  if (rows.length === 0) {
    return (
      <Card>
        <Empty icon={Scale} title="No rules yet">
          Each rule is listed here with the calls that it allowed, asked about and denied.
        </Empty>
      </Card>
    );
  }
  return (
    <DataTable
      label="What each rule has done"
      rows={rows}
      rowKey={({ rule }) => rule}
      columns={{
        Rule: (row) => (
          <Named name={row.rule} to={`/search?rule=team:${row.rule}`} badge={<Standing {...row} />} />
        ),
        Allowed: ({ allowed }) => amount(allowed),
        Asked: ({ asked }) => amount(asked),
        Approved: ({ approved }) => amount(approved),
        Denied: ({ denied }) => amount(denied),
        "Would have changed": (row) =>
          row.watched === 0 ? (
            amount(0)
          ) : (
            <DialogButton
              variant="subtle"
              size="compact-sm"
              dialog={(close) => <Watched {...row} onClose={close} />}
            >
              {count(row.watched, "call")}
            </DialogButton>
          ),
      }}
    />
  );
}

export function CountsTab({ inForce }: { inForce: Rules }): ReactNode {
  const review = useReview(inForce.source, inForce);
  const counts = useGraph(RuleCounts, { since: startOfLast(DAYS) });
  return (
    <>
      <ListHeading
        title={`The last ${DAYS} days`}
        description="In every session. A watched rule changes nothing, and counts the calls that it would have changed."
      />
      <Loaded query={review}>
        {({ reviewRules }) => (
          <Loaded query={counts}>
            {({ ruleCounts }) => <CountTable rows={rowsOf(reviewRules.rules, ruleCounts)} />}
          </Loaded>
        )}
      </Loaded>
    </>
  );
}
