import { Button, Card, Text } from "@mantine/core";
import { MessagesSquare, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphql, type ResultOf } from "../api/graphql";
import { usePages } from "../api/hooks";
import { Listed } from "../ui/listed";
import { Page } from "../ui/page";
import { Safe } from "../ui/safe-text";
import { Empty } from "../ui/states";
import { Ago } from "../ui/time";
import { REREAD_MS, SessionFilters, useSessionFilter } from "./session-filters";
import classes from "./sessions.module.css";
import { StatusBadge } from "./status-badge";

const Sessions = graphql(`
  query Sessions(
    $status: SessionStatus
    $relation: SessionRelation
    $agentId: ID
    $q: String
    $userId: ID
    $since: DateTimeISO
    $until: DateTimeISO
    $after: String
  ) {
    sessions(
      status: $status
      relation: $relation
      agentId: $agentId
      q: $q
      userId: $userId
      since: $since
      until: $until
      after: $after
    ) {
      nodes {
        id
        title
        kind
        status
        admissionState
        lastEventAt
        createdAt
        agentSummary {
          name
        }
        createdBy {
          displayName
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

function SessionRow({
  session,
}: {
  session: ResultOf<typeof Sessions>["sessions"]["nodes"][number];
}): ReactNode {
  const { id, title, kind, agentSummary, createdBy, lastEventAt, createdAt } = session;
  const about = [
    agentSummary?.name,
    createdBy?.displayName ?? "Agent key",
    kind === "HOSTED" ? "Hosted" : "Attached",
  ];
  return (
    <li>
      <Link to={id} className={classes.row}>
        <div>
          <Text fw={560} truncate>
            <Safe>{title}</Safe>
          </Text>
          <Text size="xs" c="dimmed" truncate>
            <Safe>{about.filter(Boolean).join(" · ")}</Safe>
          </Text>
        </div>
        <StatusBadge {...session} />
        <Text size="xs" c="dimmed" ta="right" miw={64} visibleFrom="xs">
          <Ago at={lastEventAt ?? createdAt} />
        </Text>
      </Link>
    </li>
  );
}

export function SessionList(): ReactNode {
  const filter = useSessionFilter();
  const pages = usePages(Sessions, filter, ({ sessions }) => sessions, {
    keepPrevious: true,
    refetchInterval: REREAD_MS,
  });
  return (
    <Page
      title="Sessions"
      description="Each run of an agent that you may see, newest first."
      actions={
        <Button
          component={Link}
          to={filter.agentId ? `new?agent=${filter.agentId}` : "new"}
          leftSection={<Plus />}
        >
          New session
        </Button>
      }
    >
      <SessionFilters />
      <Listed
        pages={pages}
        filtered={Object.values(filter).some(Boolean)}
        empty={
          <Empty icon={MessagesSquare} title="No sessions yet">
            Start one here, or connect Claude Code and its sessions will appear by themselves.
          </Empty>
        }
      >
        {(sessions) => (
          <Card padding={0} component="ul" className={classes.rows} aria-label="Sessions">
            {sessions.map((session) => (
              <SessionRow key={session.id} session={session} />
            ))}
          </Card>
        )}
      </Listed>
    </Page>
  );
}
