import { Anchor, Card, Group, NativeSelect, SegmentedControl, SimpleGrid, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { visible } from "../../policy/visible";
import { lastDays, startOfLast, TIME_ZONE } from "../api/days";
import { graphql } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { Summary } from "../requests/summary";
import { useViewer } from "../shell/viewer";
import {
  Ago,
  DataTable,
  dollars,
  ExternalLink,
  formatDuration,
  ListHeading,
  Loaded,
  Muted,
  Page,
  Safe,
} from "../ui";
import { Charts } from "./charts";
import { type Usage, UsageQuery } from "./usage-query";

const Administered = graphql(`
  query AdministeredAgents {
    administeredAgents {
      id
      name
    }
  }
`);

const PERIODS = [7, 30, 90].map((days) => ({ value: String(days), label: `${days} days` }));

function Totals({ usageSummary, dailyCalls, achievements }: Usage): ReactNode {
  const { sessionCount, runSeconds, costUsd, costComplete, tokenCount } = usageSummary;
  const calls = dailyCalls.reduce((sum, { allowed, asked, denied }) => sum + allowed + asked + denied, 0);
  const asked = dailyCalls.reduce((sum, day) => sum + day.asked, 0);
  const tokens = `${tokenCount.toLocaleString("en", { notation: "compact" })} tokens`;
  const totals = [
    ["Sessions", sessionCount.toLocaleString("en"), `${formatDuration(runSeconds)} of hosted work`],
    [
      "Calls",
      calls.toLocaleString("en"),
      `${(asked / (calls || 1)).toLocaleString("en", { style: "percent" })} asked for approval`,
    ],
    ["Achievements", achievements.achievementCount.toLocaleString("en"), "Writes that were done"],
    [
      "Estimated cost",
      dollars(Number(costUsd)),
      costComplete ? tokens : `${tokens}, and more not yet reported`,
    ],
  ];
  return (
    <SimpleGrid cols={{ base: 2, md: 4 }} spacing={{ base: "xs", md: "lg" }}>
      {totals.map(([label, value, detail]) => (
        <Card key={label} padding="md" role="group" aria-label={label}>
          <Text c="dimmed">{label}</Text>
          <Text fz={26} fw={620} lts="-0.02em">
            {value}
          </Text>
          <Text size="xs" c="dimmed">
            {detail}
          </Text>
        </Card>
      ))}
    </SimpleGrid>
  );
}

function Achievements({ recent }: Usage["achievements"]): ReactNode {
  return (
    <>
      <ListHeading
        title="Recent achievements"
        description="Declared writes, pushes and pull requests that ran, in sessions that you see."
      />
      {recent.length === 0 ? (
        <Muted>There is none in this period.</Muted>
      ) : (
        <DataTable
          label="Recent achievements"
          rows={recent}
          rowKey={({ id }) => id}
          columns={{
            Achievement: ({ title, link }) => (
              <>
                <Summary>{title}</Summary>
                {link && (
                  <Text size="xs" lineClamp={1}>
                    <ExternalLink href={link} />
                  </Text>
                )}
              </>
            ),
            Session: ({ sessionId, sessionTitle }) => (
              <Anchor component={Link} to={`/sessions/${sessionId}`}>
                <Safe>{sessionTitle}</Safe>
              </Anchor>
            ),
            When: ({ createdAt }) => <Ago at={createdAt} />,
          }}
        />
      )}
    </>
  );
}

export default function UsageScreen(): ReactNode {
  const seesAll = useViewer().can("installation.manage");
  const agents = useGraph(Administered, {}).data?.administeredAgents ?? [];
  const [whose, setWhose] = useInputState<string>(seesAll ? "INSTALLATION" : "ME");
  const [days, setDays] = useInputState("30");
  const scope =
    whose === "INSTALLATION" || whose === "ME"
      ? ({ scope: whose } as const)
      : ({ scope: "AGENT", agentId: whose } as const);
  const query = useGraph(
    UsageQuery,
    { ...scope, since: startOfLast(Number(days)), timeZone: TIME_ZONE },
    { keepPrevious: true, refetchInterval: false },
  );
  const choices = [
    ...(seesAll ? [{ value: "INSTALLATION", label: "The whole workspace" }] : []),
    { value: "ME", label: "Sessions that you started" },
    ...agents.map(({ id, name }) => ({ value: id, label: `Agent: ${visible(name)}` })),
  ];
  return (
    <Page
      title="Usage"
      description="Totals count every session, seen by you or not."
      actions={
        <Group gap="xs">
          <NativeSelect
            aria-label="Whose sessions"
            maw={260}
            data={choices}
            value={whose}
            onChange={setWhose}
          />
          <SegmentedControl aria-label="Period" data={PERIODS} value={days} onChange={setDays} />
        </Group>
      }
    >
      <Loaded query={query}>
        {(usage) => (
          <>
            <Totals {...usage} />
            <Charts {...usage} days={lastDays(Number(days))} />
            <Achievements {...usage.achievements} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
