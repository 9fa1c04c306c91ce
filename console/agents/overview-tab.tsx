import { Anchor, Button, Code, Textarea, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import {
  type Closable,
  Confirm,
  CopyBlock,
  DialogButton,
  Facts,
  formatTime,
  FormDialog,
  Safe,
  Section,
  useFields,
  useLeave,
} from "../ui";
import { activeRelease, type Agent, type TabProps } from "./agent";
import { ReleaseFacts } from "./releases/release-facts";

const Update = graphql(`
  mutation DescribeAgent($input: UpdateAgentInput!) {
    updateAgent(input: $input) {
      receiptId
    }
  }
`);

const Archive = graphql(`
  mutation ArchiveAgent($input: AgentInput!) {
    archiveAgent(input: $input) {
      receiptId
    }
  }
`);

function Describe({ agent, onClose }: { agent: Agent } & Closable): ReactNode {
  const update = useChange(Update, { inline: true, onSuccess: onClose });
  const { values, names, field } = useFields(
    { name: agent.name, description: agent.description ?? "" },
    update.error,
  );
  return (
    <FormDialog
      title="Name and description"
      submit="Save"
      change={update}
      fields={names}
      onSubmit={() => update.mutate({ input: { agentId: agent.id, ...values } })}
      onClose={onClose}
    >
      <TextInput label="Name" data-autofocus required {...field("name")} />
      <Textarea label="Description (optional)" rows={3} {...field("description")} />
    </FormDialog>
  );
}

function ArchiveAgent({ agent, onClose }: { agent: Agent } & Closable): ReactNode {
  const leave = useLeave();
  const archive = useChange(Archive, {
    inline: true,
    done: "Agent archived",
    onSuccess: () => leave("/agents"),
  });
  return (
    <Confirm
      title="Archive this agent?"
      submit="Archive agent"
      change={archive}
      onSubmit={() => archive.mutate({ input: { agentId: agent.id } })}
      onClose={onClose}
    >
      <Safe>{agent.name}</Safe> never runs again, and its keys are revoked. This cannot be undone. To stop it
      for a while, halt it instead.
    </Confirm>
  );
}

/** All that someone outside the agent gets. */
export function About({ agent, editable }: { agent: Agent; editable?: boolean }): ReactNode {
  const { can } = useViewer();
  const { id, slug, responsibleTeam: team, viewerCan } = agent;
  const teamName = <Safe>{team.name}</Safe>;
  const runs =
    viewerCan.startSession && agent.activeReleaseId && agent.status === "ACTIVE" && !agent.obstacle;
  return (
    <>
      <Section
        title="About"
        actions={
          editable && (
            <DialogButton variant="default" dialog={(close) => <Describe agent={agent} onClose={close} />}>
              Edit
            </DialogButton>
          )
        }
      >
        <Facts
          facts={{
            Slug: <Code>{slug}</Code>,
            "Responsible team":
              team.myRole || can("team.manage") ? (
                <Anchor component={Link} to={`/teams/${team.id}`}>
                  {teamName}
                </Anchor>
              ) : (
                teamName
              ),
            Sessions: (
              <Anchor component={Link} to={`/sessions?agent=${id}`}>
                Those that you see
              </Anchor>
            ),
            Created: formatTime(agent.createdAt),
            "You can": viewerCan.changeSettings
              ? "Run it, change it and answer its requests"
              : viewerCan.readSettings
                ? "Run it, and read its settings"
                : viewerCan.startSession
                  ? "Run it"
                  : "Only see it",
          }}
        />
      </Section>
      {runs && (
        <Section
          title="Run it"
          description="Start a session on this server, or put your own Claude Code under this agent's rules:"
          actions={
            <Button component={Link} to={`/sessions/new?agent=${id}`} variant="default">
              Start a session
            </Button>
          }
        >
          <CopyBlock label="the command" value={`countersign connect claude-code --agent ${slug}`} />
        </Section>
      )}
    </>
  );
}

export function OverviewTab(props: TabProps): ReactNode {
  const { agent, editable } = props;
  const release = activeRelease(props);
  return (
    <>
      {!release && (
        <Section
          title="Not released yet"
          description="It has every tool that its profile leaves, unless its card narrows them. It can run once a release is active."
          actions={
            editable && (
              <Button component={Link} to={`/agents/${agent.id}/releases`}>
                Make a release
              </Button>
            )
          }
        />
      )}
      <About agent={agent} editable={editable} />
      {release && (
        <Section title={`Active release: ${release.label}`}>
          <ReleaseFacts release={release} />
        </Section>
      )}
      {editable && (
        <Section
          title="Archive"
          description="Retires the agent for good. Its sessions stay readable."
          actions={
            <DialogButton
              variant="default"
              dialog={(close) => <ArchiveAgent agent={agent} onClose={close} />}
            >
              Archive
            </DialogButton>
          }
        />
      )}
    </>
  );
}
