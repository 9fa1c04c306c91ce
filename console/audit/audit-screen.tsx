import { Anchor, Button, Group, Menu, Text } from "@mantine/core";
import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql";
import { usePages } from "../api/hooks";
import { DataTable, Listed, Muted, Page, sentenceCase } from "../ui";
import { About, type Entry, EntryDrawer, EntryFields, Outcome, When, Who } from "./entry";
import { exportPath, FilterBar, useAuditFilters } from "./filters";

const Entries = graphql(
  `
    query AuditEntries(
      $actions: [String!]
      $actorId: ID
      $agentId: ID
      $sessionId: ID
      $callId: ID
      $since: DateTimeISO
      $until: DateTimeISO
      $after: String
    ) {
      auditEntries(
        actions: $actions
        actorId: $actorId
        agentId: $agentId
        sessionId: $sessionId
        callId: $callId
        since: $since
        until: $until
        first: 50
        after: $after
      ) {
        nodes {
          ...EntryFields
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  `,
  [EntryFields],
);

const FORMATS = { csv: "CSV, for a spreadsheet", jsonl: "JSON Lines, to check the chain" };

export default function AuditScreen(): ReactNode {
  const filters = useAuditFilters();
  const pages = usePages(Entries, filters, ({ auditEntries }) => auditEntries, { keepPrevious: true });
  const [opened, setOpened] = useState<Entry | null>(null);
  const exporter = (
    <Menu>
      <Menu.Target>
        <Button variant="default" leftSection={<Download />}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {Object.entries(FORMATS).map(([format, label]) => (
          <Menu.Item key={format} component="a" href={exportPath(filters, format)} download>
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
  return (
    <Page
      title="Audit"
      description="Every verdict, answer, start, result and change of settings, sealed in a hash chain."
      actions={exporter}
    >
      <FilterBar />
      <Listed pages={pages} filtered>
        {(entries) => (
          <DataTable
            label="Audit log"
            rows={entries}
            rowKey={({ id }) => id}
            columns={{
              What: (entry) => (
                <>
                  <Group gap="xs">
                    <Anchor component="button" c="inherit" fw={560} onClick={() => setOpened(entry)}>
                      {sentenceCase(entry.action)}
                    </Anchor>
                    <Outcome entry={entry} />
                  </Group>
                  <Text size="xs" c="dimmed" lineClamp={2}>
                    <About entry={entry} />
                  </Text>
                </>
              ),
              Who: (entry) => <Who entry={entry} />,
              When: (entry) => (
                <Muted>
                  <When entry={entry} />
                </Muted>
              ),
            }}
          />
        )}
      </Listed>
      {opened && <EntryDrawer entry={opened} onClose={() => setOpened(null)} />}
    </Page>
  );
}
