import { Anchor, Group, Stack, Text, Title } from "@mantine/core";
import { ArrowRight } from "lucide-react";
import type { PropsWithChildren, ReactNode } from "react";
import { Link } from "react-router";
import { startOfLast } from "../api/days";
import { graphql, type ResultOf, type Schema } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { Summary } from "../requests/summary";
import { VerdictBadge } from "../requests/verdict";
import { useViewer } from "../shell/viewer";
import { count, Loading, ErrorAlert } from "../ui";
import type { Query } from "../ui/states";
import classes from "./replay.module.css";

/** How far back replays and reports look. */
export const REPLAYED_DAYS = 90;

const Outcome = graphql(`
  fragment Outcome on Replay {
    total
    skipped
    changed
    changedUnseen
    shifts {
      from
      to
      count
    }
    calls {
      callId
      sessionId
      summary
      from
      to
      reason
    }
  }
`);

const OfWorkspace = graphql(
  `
    query WorkspaceReplay($input: WorkspaceReplayInput!) {
      replay: workspaceReplay(input: $input) {
        ...Outcome
      }
    }
  `,
  [Outcome],
);

const OfAgent = graphql(
  `
    query AgentReplay($input: AgentReplayInput!) {
      replay: agentReplay(input: $input) {
        ...Outcome
      }
    }
  `,
  [Outcome],
);

type Verdict = Schema<"Verdict">;

function Shift({ from, to }: { from: Verdict; to: Verdict }): ReactNode {
  return (
    <Group gap={4} wrap="nowrap" flex="none">
      <VerdictBadge verdict={from} />
      <ArrowRight role="img" aria-hidden={false} aria-label="becomes" />
      <VerdictBadge verdict={to} />
    </Group>
  );
}

function headline({ total, changed }: ResultOf<typeof Outcome>): string {
  if (total === 0) return "There are no recorded calls to try this on yet.";
  if (changed === 0) return `Nothing would change for ${count(total, "recorded call")}.`;
  return `${changed.toLocaleString("en")} of ${count(total, "recorded call")} would get another verdict.`;
}

function Result({ replay, period }: { replay: ResultOf<typeof Outcome>; period: string }): ReactNode {
  const { skipped, changed, changedUnseen, shifts, calls } = replay;
  return (
    <>
      <Text role="status">{headline(replay)}</Text>
      {shifts.map(({ from, to, count: amount }) => (
        <Group key={from + to} gap="xs">
          <Shift from={from} to={to} />
          {count(amount, "call")}
        </Group>
      ))}
      {calls.length > 0 && (
        <ul className={classes.calls} aria-label="Calls that would change">
          {calls.map(({ callId, sessionId, summary, reason, from, to }) => (
            <li key={callId}>
              <div>
                <Anchor component={Link} to={`/sessions/${sessionId}`} target="_blank" c="inherit">
                  <Summary>{summary}</Summary>
                </Anchor>
                <Text size="xs" c="dimmed">
                  <Summary>{reason}</Summary>
                </Text>
              </div>
              {shifts.length > 1 && <Shift from={from} to={to} />}
            </li>
          ))}
        </ul>
      )}
      <Text size="xs" c="dimmed">
        {calls.length < changed - changedUnseen && `These are the newest ${calls.length}. `}
        {changedUnseen > 0 &&
          `Only counted: ${count(changedUnseen, "call")} in sessions that you do not see. `}
        {skipped > 0 && `Left out: ${count(skipped, "call")} whose input was masked or removed. `}
        {period} were judged again. Nothing was run.
      </Text>
    </>
  );
}

interface ReplayProps {
  /** Only this agent's calls. Without it, the whole workspace's. */
  agentId?: string;
  changes: Omit<Schema<"AgentReplayInput">, "agentId" | "since">;
}

/** What these changes would have done to recorded calls. */
export function Replay({ agentId, changes }: ReplayProps): ReactNode {
  const workspaceId = useViewer().workspace.id;
  const input = { ...changes, since: startOfLast(REPLAYED_DAYS) };
  const ofAgent = useGraph(
    OfAgent,
    { input: { ...input, agentId: agentId ?? "" } },
    { enabled: !!agentId, once: true },
  );
  const ofWorkspace = useGraph(
    OfWorkspace,
    { input: { ...input, workspaceId } },
    { enabled: !agentId, once: true },
  );
  return <Replayed query={agentId ? ofAgent : ofWorkspace} />;
}

interface ReplayedProps extends PropsWithChildren {
  query: Query<{ replay: ResultOf<typeof Outcome> }>;
  /** Which calls were judged again, as the start of a sentence. */
  period?: string;
}

export function Replayed(props: ReplayedProps): ReactNode {
  const { query, period = `The last ${REPLAYED_DAYS} days`, children } = props;
  const { data, error } = query;
  return (
    <Stack gap="xs" component="section" aria-label="Replay" className={classes.replay}>
      <Title order={3}>If this had been in force</Title>
      {data ? (
        <Result replay={data.replay} period={period} />
      ) : error ? (
        <ErrorAlert error={error} />
      ) : (
        <Loading rows={1} />
      )}
      {children}
    </Stack>
  );
}
