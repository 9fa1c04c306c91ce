import { Anchor } from "@mantine/core";
import type { ReactNode } from "react";
import { Link, useParams } from "react-router";
import { useGraph } from "../api/hooks";
import { HaltButton, HaltNotice } from "../halt/halt";
import { QuestionReport } from "../replay/question-report";
import { Hint, Loaded, NotFound, Page, PageTabs, Safe } from "../ui";
import { AccessTab } from "./access-tab";
import {
  activeRelease,
  type Agent,
  AgentQuery,
  type GitHubSettings,
  SettingsQuery,
  type TabProps,
} from "./agent";
import { StatusBadge } from "./agent-table";
import { CardTab } from "./card/card-tab";
import { CredentialsTab } from "./credentials-tab";
import { GitHubTab } from "./github-tab";
import { About, OverviewTab } from "./overview-tab";
import { ReleasesTab } from "./releases/releases-tab";

function gitHubDiffers(frozen: GitHubSettings | null, saved: GitHubSettings | null): boolean {
  if (!frozen || !saved) return frozen !== saved;
  return (Object.keys(frozen) as (keyof GitHubSettings)[]).some(
    (field) => String(frozen[field]) !== String(saved[field]),
  );
}

function Unreleased(props: TabProps): ReactNode {
  const { agent, settings } = props;
  const active = activeRelease(props);
  const parts = [
    active && active.versionId !== settings.latestVersion.id && "card",
    active && gitHubDiffers(active.github, settings.github.settings) && "GitHub settings",
  ].filter(Boolean);
  if (parts.length === 0) return null;
  return (
    <Hint>
      The active release does not have the latest {parts.join(" and ")}. Sessions get changes once they are{" "}
      <Anchor component={Link} to={`/agents/${agent.id}/releases`} c="inherit">
        released and activated
      </Anchor>
      .
    </Hint>
  );
}

function Tabs({ agent }: { agent: Agent }): ReactNode {
  const editable = agent.viewerCan.changeSettings && agent.status !== "ARCHIVED";
  return (
    <Loaded query={useGraph(SettingsQuery, { agentId: agent.id })}>
      {({ agentSettings }) => {
        const props = { agent, settings: agentSettings!, editable };
        return (
          <PageTabs
            base={`/agents/${agent.id}`}
            notice={editable && <Unreleased {...props} />}
            tabs={[
              { path: "", label: "Overview", element: <OverviewTab {...props} /> },
              { path: "card", label: "Card", element: <CardTab {...props} /> },
              { path: "releases", label: "Releases", element: <ReleasesTab {...props} /> },
              { path: "access", label: "Access", element: <AccessTab {...props} /> },
              { path: "credentials", label: "Credentials", element: <CredentialsTab {...props} /> },
              { path: "github", label: "GitHub", element: <GitHubTab {...props} /> },
              editable && {
                path: "questions",
                label: "Questions",
                element: <QuestionReport agentId={agent.id} />,
              },
            ]}
          />
        );
      }}
    </Loaded>
  );
}

export function AgentPage(): ReactNode {
  return (
    <Loaded query={useGraph(AgentQuery, { id: useParams().agentId! })} page>
      {({ agent }) =>
        agent ? (
          <Page
            key={agent.id}
            narrow
            title={agent.name}
            back={{ to: "/agents", label: "Agents" }}
            badge={<StatusBadge agent={agent} />}
            description={agent.description && <Safe multiline>{agent.description}</Safe>}
            actions={agent.viewerCan.changeSettings && <HaltButton kind="agent" subject={agent} />}
          >
            <HaltNotice kind="agent" subject={agent} />
            {agent.viewerCan.readSettings ? <Tabs agent={agent} /> : <About agent={agent} />}
          </Page>
        ) : (
          <NotFound what="agent" />
        )
      }
    </Loaded>
  );
}
