import { Autocomplete, Switch, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "../../api/graphql";
import { useChange, useGraph } from "../../api/hooks";
import { Replay } from "../../replay/replay";
import {
  Chips,
  type Closable,
  DialogButton,
  Facts,
  FormDialog,
  formatTime,
  NamesInput,
  Safe,
  SaveBar,
  Section,
  sentenceCase,
  useDraft,
} from "../../ui";
import type { TabProps } from "../agent";
import { type Card, cardOf, type CardValues, valuesOf } from "./card";
import { ToolPolicy } from "./tool-policy";

const Suggestions = graphql(`
  query CardSuggestions {
    builtinTools
    declaredTools {
      name
    }
    mcpServers {
      name
      credentialRef
      tools {
        fullName
      }
    }
    profiles {
      models
    }
  }
`);

const SaveCard = graphql(`
  mutation SaveCard($agentId: ID!, $card: CardInput!) {
    updateAgent(input: { agentId: $agentId, card: $card }) {
      receiptId
    }
  }
`);

function distinct(names: (string | null)[] = []): string[] {
  return [...new Set(names)].filter((name) => name !== null);
}

function versionLine({ versionNo, createdAt }: TabProps["settings"]["latestVersion"]): string {
  return `Version ${versionNo} of the card, saved ${formatTime(createdAt)}.`;
}

function Review({
  agentId,
  card,
  onSaved,
  onClose,
}: Closable & { agentId: string; card: Card; onSaved: () => void }): ReactNode {
  const save = useChange(SaveCard, { inline: true, done: "Card saved" });
  return (
    <FormDialog
      title="Save this card?"
      submit="Save card"
      size="lg"
      change={save}
      onSubmit={() =>
        save.mutate(
          { agentId, card },
          {
            onSuccess() {
              onSaved();
              onClose();
            },
          },
        )
      }
      onClose={onClose}
    >
      <Text>It becomes a new version, which no session has until it is released.</Text>
      <Replay agentId={agentId} changes={{ card }} />
    </FormDialog>
  );
}

function Editor({ agent, settings: { latestVersion } }: TabProps): ReactNode {
  const draft = useDraft(valuesOf(latestVersion.card));
  const { values, set } = draft;
  const { data } = useGraph(Suggestions, {});
  const tools = distinct(
    data && [
      ...data.builtinTools,
      ...data.declaredTools.map(({ name }) => name),
      ...data.mcpServers.flatMap(({ tools }) => tools.map(({ fullName }) => fullName)),
    ],
  );
  const servers = distinct(["github", ...(data?.mcpServers.map(({ name }) => name) ?? [])]);
  return (
    <>
      <Section
        title="Tools"
        description={`The agent has what its profile leaves, less what you take away here. ${versionLine(latestVersion)}`}
      >
        <NamesInput
          label="Forbidden tools"
          description="It never has these. Names are exact: Bash, mcp__tasks__delete_task."
          data={tools}
          value={values.forbidden}
          onChange={(forbidden) => set({ forbidden })}
        />
        <Switch
          label="Only the tools that I list"
          checked={values.tools !== null}
          onChange={(event) => set({ tools: event.currentTarget.checked ? [] : null })}
        />
        {values.tools && (
          <NamesInput
            label="Listed tools"
            description="Beside these, it has only the tools of the MCP servers listed below."
            data={tools}
            value={values.tools}
            onChange={(tools) => set({ tools })}
          />
        )}
        <Switch
          label="Only the MCP servers that I list"
          checked={values.servers !== null}
          onChange={(event) => set({ servers: event.currentTarget.checked ? [] : null })}
        />
        {values.servers && (
          <NamesInput
            label="Listed servers"
            description="Pushing and pull requests are the server github."
            data={servers}
            value={values.servers}
            onChange={(servers) => set({ servers })}
          />
        )}
      </Section>
      <ToolPolicy draft={draft} known={tools} />
      <Section title="Model and credentials">
        <Autocomplete
          label="Model"
          description="It must be one of the profile's."
          data={distinct(data?.profiles.flatMap(({ models }) => models))}
          value={values.model}
          onChange={(model) => set({ model })}
        />
        <NamesInput
          label="Credentials"
          description="Names only, never a value. Each must then be bound, under Credentials."
          data={distinct(data?.mcpServers.map(({ credentialRef }) => credentialRef))}
          value={values.credentialRefs}
          onChange={(credentialRefs) => set({ credentialRefs })}
        />
      </Section>
      <SaveBar draft={draft}>
        <DialogButton
          disabled={!draft.dirty}
          dialog={(close) => (
            <Review agentId={agent.id} card={cardOf(values)} onSaved={draft.discard} onClose={close} />
          )}
        >
          Review and save
        </DialogButton>
      </SaveBar>
    </>
  );
}

function CardFacts({
  model,
  tools,
  servers,
  forbidden,
  credentialRefs,
  builtin,
  other,
  perTool,
}: CardValues): ReactNode {
  return (
    <Facts
      facts={{
        Model: <Safe>{model}</Safe>,
        Tools: tools ? <Chips names={tools} /> : "All that the profile leaves",
        "MCP servers": servers || tools ? <Chips names={servers ?? []} /> : "All",
        Forbidden: <Chips names={forbidden} />,
        "Built-in tools": sentenceCase(builtin),
        "Other tools": sentenceCase(other),
        "Rules by tool": (
          <Chips names={perTool.map(([tool, permission]) => `${tool}: ${permission.toLowerCase()}`)} />
        ),
        Credentials: <Chips names={credentialRefs} />,
      }}
    />
  );
}

export function CardTab(props: TabProps): ReactNode {
  const { latestVersion } = props.settings;
  if (props.editable) return <Editor {...props} />;
  return (
    <Section
      title="Card"
      description={`${versionLine(latestVersion)} Only the agent's administrators change it.`}
    >
      <CardFacts {...valuesOf(latestVersion.card)} />
    </Section>
  );
}
