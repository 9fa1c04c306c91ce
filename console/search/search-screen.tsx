import { Card, Text } from "@mantine/core";
import { Search } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphql, type ResultOf } from "../api/graphql";
import { usePages } from "../api/hooks";
import { StateBadge } from "../requests/state-badge";
import { Summary } from "../requests/summary";
import { ruleInWords } from "../requests/verdict";
import classes from "../sessions/sessions.module.css";
import { callAddress } from "../sessions/thread/call-address";
import { Listed } from "../ui/listed";
import { Page } from "../ui/page";
import { Safe } from "../ui/safe-text";
import { Empty } from "../ui/states";
import { Clock } from "../ui/time";
import { CallFilters, useCallFilter } from "./call-filters";

const Calls = graphql(`
  query Calls(
    $q: String
    $userId: ID
    $agentId: ID
    $rule: String
    $verdict: CallVerdict
    $since: DateTimeISO
    $until: DateTimeISO
    $after: String
  ) {
    calls(
      q: $q
      userId: $userId
      agentId: $agentId
      rule: $rule
      verdict: $verdict
      since: $since
      until: $until
      after: $after
    ) {
      nodes {
        id
        sessionId
        turnId
        toolUseId
        summary
        rule
        state
        createdAt
        session {
          title
          createdBy {
            displayName
          }
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const REREAD_MS = 10_000;

function FoundCall({ call }: { call: ResultOf<typeof Calls>["calls"]["nodes"][number] }): ReactNode {
  const { summary, rule, state, createdAt, session } = call;
  const about = [session?.createdBy?.displayName, session?.title, ruleInWords(rule)];
  return (
    <li>
      <Link to={callAddress(call)} className={classes.row}>
        <div>
          <Text fw={560} lineClamp={2}>
            <Summary>{summary}</Summary>
          </Text>
          <Text size="xs" c="dimmed" truncate>
            <Clock at={createdAt} /> · <Safe>{about.filter(Boolean).join(" · ")}</Safe>
          </Text>
        </div>
        <StateBadge state={state} />
      </Link>
    </li>
  );
}

export default function SearchScreen(): ReactNode {
  const filter = useCallFilter();
  const pages = usePages(Calls, filter, ({ calls }) => calls, {
    keepPrevious: true,
    refetchInterval: REREAD_MS,
  });
  return (
    <Page title="Search" description="The calls of every session that you may see, newest first.">
      <CallFilters rules={[...new Set(pages.data?.map(({ rule }) => rule))]} />
      <Listed
        pages={pages}
        filtered={Object.values(filter).some(Boolean)}
        empty={
          <Empty icon={Search} title="No calls yet">
            Each call that an agent makes can be found here by its words.
          </Empty>
        }
      >
        {(calls) => (
          <Card padding={0} component="ul" className={classes.rows} aria-label="Calls">
            {calls.map((call) => (
              <FoundCall key={call.id} call={call} />
            ))}
          </Card>
        )}
      </Listed>
    </Page>
  );
}
