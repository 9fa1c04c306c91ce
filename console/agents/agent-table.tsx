import { Badge } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql, type ResultOf, type VariablesOf } from "../api/graphql";
import { type Pages, usePages } from "../api/hooks";
import { ProfileName } from "../profiles/profile-name";
import { count, DataTable, Muted, Named, Safe } from "../ui";

const Agents = graphql(`
  query Agents($q: String, $administered: Boolean, $draft: Boolean, $responsibleTeamId: ID, $after: String) {
    agents(
      q: $q
      administered: $administered
      draft: $draft
      responsibleTeamId: $responsibleTeamId
      after: $after
    ) {
      nodes {
        id
        name
        slug
        description
        status
        obstacle
        activeReleaseId
        responsibleTeamName
        runningCount
        needsInputCount
        summary {
          releaseLabel
          runtimeProfileId
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

type Row = ResultOf<typeof Agents>["agents"]["nodes"][number];

export function useAgents(filters: VariablesOf<typeof Agents>): Pages<Row> {
  return usePages(Agents, filters, ({ agents }) => agents, { keepPrevious: true });
}

const OBSTACLES = {
  PROFILE_BLOCKED: "Profile blocked",
  REPOSITORY_REMOVED: "Repository removed",
  CREDENTIAL_UNBOUND: "Credential not bound",
};

export function StatusBadge({
  agent,
}: {
  agent: Pick<Row, "status" | "obstacle" | "activeReleaseId">;
}): ReactNode {
  if (agent.status === "ARCHIVED") return <Badge color="gray">Archived</Badge>;
  if (agent.status === "PAUSED") return <Badge color="red">Halted</Badge>;
  if (agent.obstacle) return <Badge color="red">{OBSTACLES[agent.obstacle]}</Badge>;
  return agent.activeReleaseId ? <Badge color="green">Active</Badge> : <Badge color="gray">Draft</Badge>;
}

function activity({ needsInputCount, runningCount }: Row): ReactNode {
  if (needsInputCount > 0)
    return <Badge color="yellow">{count(needsInputCount, "needs input", "need input")}</Badge>;
  return runningCount > 0 ? `${runningCount} running` : <Muted>Quiet</Muted>;
}

export function AgentTable({ agents, ofOneTeam }: { agents: Row[]; ofOneTeam?: boolean }): ReactNode {
  return (
    <DataTable
      label="Agents"
      rows={agents}
      rowKey={({ id }) => id}
      columns={{
        Agent: ({ id, name, slug, description }) => (
          <Named name={name} detail={description ?? slug} to={`/agents/${id}`} />
        ),
        Status: (agent) => <StatusBadge agent={agent} />,
        Team: !ofOneTeam && (({ responsibleTeamName }) => <Safe>{responsibleTeamName ?? ""}</Safe>),
        Release: ({ summary }) =>
          summary?.releaseLabel && (
            <span>
              {summary.releaseLabel}{" "}
              <Muted>
                on <ProfileName id={summary.runtimeProfileId ?? ""} />
              </Muted>
            </span>
          ),
        Sessions: activity,
      }}
    />
  );
}
