import { Badge, Group, SegmentedControl } from "@mantine/core";
import { Plus, UsersRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Route, Routes } from "react-router";
import { graphql } from "../api/graphql";
import { usePages } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import { DataTable, DialogButton, Empty, Listed, Muted, Named, Page, SearchBox, sentenceCase } from "../ui";
import { NewTeam } from "./team-dialogs";
import { HOLDING_TEAM, TeamPage } from "./team-page";

const TeamRows = graphql(`
  fragment TeamRows on TeamConnection {
    nodes {
      id
      name
      holding
      memberCount
      myRole
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
`);

const Teams = graphql(
  `
    query Teams($all: Boolean!, $q: String, $after: String) {
      teams(q: $q, after: $after) @include(if: $all) {
        ...TeamRows
      }
      myTeams(q: $q, after: $after) @skip(if: $all) {
        ...TeamRows
      }
    }
  `,
  [TeamRows],
);

function TeamList(): ReactNode {
  const manages = useViewer().can("team.manage");
  const [shown, setShown] = useState("All teams");
  const [q, setQ] = useState("");
  const all = manages && shown === "All teams";
  const pages = usePages(Teams, { all, q }, ({ teams, myTeams }) => (teams ?? myTeams)!, {
    keepPrevious: true,
  });
  return (
    <Page
      title={manages ? "Teams" : "Your teams"}
      description="Every agent has one responsible team. Its members run the agent, and its leads administer it."
      actions={
        manages && (
          <DialogButton leftSection={<Plus />} dialog={(close) => <NewTeam onClose={close} />}>
            New team
          </DialogButton>
        )
      }
    >
      <Group gap="xs">
        <SearchBox label="Search teams" onSearch={setQ} />
        {manages && (
          <SegmentedControl
            aria-label="Show"
            data={["All teams", "Your teams"]}
            value={shown}
            onChange={setShown}
          />
        )}
      </Group>
      <Listed
        pages={pages}
        filtered={q !== ""}
        empty={
          <Empty icon={UsersRound} title="You are in no team yet">
            {manages
              ? "Open a team and add yourself, or make a new one."
              : "An owner or admin can add you to one."}
          </Empty>
        }
      >
        {(teams) => (
          <DataTable
            label="Teams"
            rows={teams}
            rowKey={({ id }) => id}
            columns={{
              Team: ({ id, name, holding }) => (
                <Named
                  name={name}
                  to={`/teams/${id}`}
                  detail={holding ? HOLDING_TEAM : null}
                  badge={holding && <Badge color="gray">Holding team</Badge>}
                />
              ),
              Members: ({ holding, memberCount }) => (holding ? null : memberCount),
              "Your role": ({ holding, myRole }) =>
                myRole ? sentenceCase(myRole) : !holding && <Muted>Not in it</Muted>,
            }}
          />
        )}
      </Listed>
    </Page>
  );
}

export default function TeamsScreen(): ReactNode {
  return (
    <Routes>
      <Route index element={<TeamList />} />
      <Route path=":teamId" element={<TeamPage />} />
    </Routes>
  );
}
