import { Group, SegmentedControl } from "@mantine/core";
import { Bot, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Route, Routes } from "react-router";
import { graphql } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { DialogButton, Empty, Listed, Muted, Page, SearchBox } from "../ui";
import { AgentPage } from "./agent-page";
import { AgentTable, useAgents } from "./agent-table";
import { NewAgent } from "./new-agent";

const Counts = graphql(`
  query AgentCounts {
    agentCounts {
      all
      administered
      draft
    }
  }
`);

const VIEWS = {
  all: { label: "All", filters: {} },
  administered: { label: "You administer", filters: { administered: true } },
  draft: { label: "Drafts", filters: { draft: true } },
};

type View = keyof typeof VIEWS;

function AgentList(): ReactNode {
  const [view, setView] = useState<View>("all");
  const [q, setQ] = useState("");
  const counts = useGraph(Counts, {}).data?.agentCounts;
  const pages = useAgents({ q, ...VIEWS[view].filters });
  const views = (Object.keys(VIEWS) as View[]).map((value) => ({
    value,
    label: (
      <>
        {VIEWS[value].label} <Muted>{counts?.[value]}</Muted>
      </>
    ),
  }));
  return (
    <Page
      title="Agents"
      description="What each agent may use, and who answers for it."
      actions={
        <DialogButton leftSection={<Plus />} dialog={(close) => <NewAgent onClose={close} />}>
          New agent
        </DialogButton>
      }
    >
      {counts?.all !== 0 && (
        <Group gap="xs">
          <SearchBox label="Search agents" onSearch={setQ} />
          <SegmentedControl
            aria-label="Show"
            data={views}
            value={view}
            onChange={(value) => setView(value as View)}
          />
        </Group>
      )}
      <Listed
        pages={pages}
        filtered={q !== "" || view !== "all"}
        empty={
          <Empty icon={Bot} title="No agents yet">
            An agent has a card, which says what it may use, and a team that answers its requests.
          </Empty>
        }
      >
        {(agents) => <AgentTable agents={agents} />}
      </Listed>
    </Page>
  );
}

export default function AgentsScreen(): ReactNode {
  return (
    <Routes>
      <Route index element={<AgentList />} />
      <Route path=":agentId/*" element={<AgentPage />} />
    </Routes>
  );
}
