import { Anchor, Button, Group, Select, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "react-router";
import { visible } from "../../policy/visible";
import { fieldError } from "../api/errors";
import { graphql, type ResultOf } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { profileLabel } from "../profiles/catalog";
import { MODES } from "../profiles/modes";
import { useUnsaved } from "../ui/leaving";
import { Page, Section } from "../ui/page";
import { Loaded, ErrorAlert } from "../ui/states";
import { type AgentChoice, useAgentChoices } from "./agent-choices";
import { ConnectClaudeCode } from "./connect-claude-code";
import { sampleMessage } from "./sample";
import { useStartSession } from "./use-start-session";

const Profiles = graphql(`
  query ProfileChoices {
    profiles {
      id
      name
      version
      runtimeKind
      permissionMode
      repositoryMode
      repositoryIds
      viewerCanChoose
    }
    repositories {
      id
    }
  }
`);

type Choices = ResultOf<typeof Profiles>;

function NewSessionForm({ agents, profiles, repositories }: Choices & { agents: AgentChoice[] }): ReactNode {
  const start = useStartSession({ inline: true });
  const runnable = agents.filter(
    ({ activeReleaseId, viewerCan }) => activeReleaseId && viewerCan.startSession,
  );
  const usable = profiles.filter(({ viewerCanChoose }) => viewerCanChoose);
  const [params] = useSearchParams();
  const [basis, setBasis] = useState(params.get("agent") ?? runnable[0]?.id ?? usable[0]?.id ?? null);
  const [chosenRepository, setRepository] = useState<string | null>(null);
  const [title, setTitle] = useState("");
  const [message, setMessage] = useState("");
  useUnsaved(Boolean(message.trim() || title.trim()));

  const agent = runnable.find(({ id }) => id === basis);
  const profile = usable.find(({ id }) => id === basis);
  const runsOn = profile ?? profiles.find(({ id }) => id === agent?.summary?.runtimeProfileId);
  // A release has its own repository, unless it was granted several and none to start in.
  const needsChoice = agent && (chosenRepository || start.error?.code === "UNSUPPORTED_CAPABILITY");
  const offered = needsChoice ? repositories.map(({ id }) => id) : (profile?.repositoryIds ?? []);
  const repositoryId = chosenRepository ?? (profile?.repositoryMode === "REQUIRED" ? offered[0] : null);

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const ids = { agentReleaseId: agent?.activeReleaseId, profileId: profile?.id, repositoryId };
        start.mutate({ input: { ...ids, message, title: title.trim() || null } });
      }}
    >
      <Stack>
        <Group grow align="flex-start" wrap="wrap" preventGrowOverflow={false}>
          <Select
            label="Agent or profile"
            placeholder="Choose one"
            description={profile && MODES[profile.permissionMode].description}
            searchable
            required
            miw={220}
            data={[
              {
                group: "Agents",
                items: runnable.map(({ id, name }) => ({ value: id, label: visible(name) })),
              },
              {
                group: "Profiles",
                items: usable.map((each) => ({ value: each.id, label: profileLabel(each) })),
              },
            ]}
            value={(agent ?? profile)?.id ?? null}
            onChange={(id) => {
              setBasis(id);
              setRepository(null);
              start.reset();
            }}
          />
          {offered.length > 0 && (
            <Select
              label="Repository"
              placeholder="None"
              miw={220}
              data={offered}
              value={repositoryId ?? null}
              allowDeselect={profile?.repositoryMode === "OPTIONAL"}
              onChange={setRepository}
            />
          )}
        </Group>
        <Textarea
          label="Message"
          placeholder="What should the agent do?"
          required
          autosize
          minRows={4}
          maxRows={16}
          value={message}
          error={fieldError(start.error, "message")}
          onChange={(event) => setMessage(event.currentTarget.value)}
        />
        {runsOn?.runtimeKind === "SCRIPTED" && (
          <Text size="xs" c="dimmed" mt={-8}>
            This one has no model, and plays a script from the message.{" "}
            <Anchor component="button" type="button" onClick={() => setMessage(sampleMessage())}>
              Use the sample script
            </Anchor>
          </Text>
        )}
        <TextInput
          label="Title (optional)"
          value={title}
          error={fieldError(start.error, "title")}
          onChange={(event) => setTitle(event.currentTarget.value)}
        />
        <ErrorAlert error={start.error} fields={["message", "title"]} />
        <Group justify="flex-end">
          <Button type="submit" loading={start.isPending}>
            Start session
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

export function NewSessionPage(): ReactNode {
  const agents = useAgentChoices();
  const choices = useGraph(Profiles, {});
  return (
    <Page narrow title="New session" back={{ to: "/sessions", label: "Sessions" }}>
      <Section title="Run it here" description="Countersign hosts the agent, in a workspace of its own.">
        <Loaded query={choices}>
          {(data) => <Loaded query={agents}>{(list) => <NewSessionForm {...data} agents={list} />}</Loaded>}
        </Loaded>
      </Section>
      <Section
        title="Or connect Claude Code"
        description="It runs on your machine, and its sessions appear by themselves."
      >
        <ConnectClaudeCode />
      </Section>
    </Page>
  );
}
