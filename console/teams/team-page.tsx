import { Badge, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useParams } from "react-router";
import { AgentTable, useAgents } from "../agents/agent-table";
import { graphql } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import { count, DialogButton, Listed, ListHeading, Loaded, NotFound, Page } from "../ui";
import { DeleteTeam, RenameTeam } from "./team-dialogs";
import { TeamMemberRow, TeamMembers } from "./team-members";

export const HOLDING_TEAM = "Keeps agents that have no team yet. It has no members.";

const Team = graphql(
  `
    query Team($id: ID!) {
      team(id: $id) {
        id
        name
        holding
        members {
          ...TeamMemberRow
        }
      }
    }
  `,
  [TeamMemberRow],
);

function TeamAgents({ teamId }: { teamId: string }): ReactNode {
  return (
    <>
      <ListHeading title="Agents" />
      <Listed
        pages={useAgents({ responsibleTeamId: teamId })}
        empty={<Text c="dimmed">This team is responsible for no agent.</Text>}
      >
        {(agents) => <AgentTable agents={agents} ofOneTeam />}
      </Listed>
    </>
  );
}

export function TeamPage(): ReactNode {
  const manages = useViewer().can("team.manage");
  const query = useGraph(Team, { id: useParams().teamId! });
  return (
    <Loaded query={query} page>
      {({ team }) =>
        team ? (
          <Page
            title={team.name}
            back={{ to: "/teams", label: "Teams" }}
            badge={team.holding && <Badge color="gray">Holding team</Badge>}
            description={team.holding ? HOLDING_TEAM : count(team.members.length, "member")}
            actions={
              manages && (
                <>
                  <DialogButton
                    variant="default"
                    dialog={(close) => <RenameTeam team={team} onClose={close} />}
                  >
                    Rename
                  </DialogButton>
                  {!team.holding && (
                    <DialogButton
                      variant="default"
                      dialog={(close) => <DeleteTeam team={team} onClose={close} />}
                    >
                      Delete
                    </DialogButton>
                  )}
                </>
              )
            }
          >
            {!team.holding && <TeamMembers teamId={team.id} members={team.members} />}
            <TeamAgents teamId={team.id} />
          </Page>
        ) : (
          <NotFound what="team" />
        )
      }
    </Loaded>
  );
}
