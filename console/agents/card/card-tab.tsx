import { Autocomplete, Switch, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { fieldError } from "../../api/errors";
import { graphql } from "../../api/graphql";
import { useChange, useGraph } from "../../api/hooks";
import { Replay } from "../../replay/replay";
import {
  Chips,
  Facts,
  type FieldWords,
  formatTime,
  NamesInput,
  Safe,
  SaveBar,
  Section,
  sentenceCase,
  useDraft,
} from "../../ui";
import type { TabProps } from "../agent";
import { cardOf, type CardValues, valuesOf } from "./card";
import { cardWarnings } from "./loosening";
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
  mutation SaveCard($input: UpdateAgentInput!) {
    updateAgent(input: $input) {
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

const listOrAll = (names: string[] | null): string => (names ? names.join(", ") || "none" : "all");

const FIELD_WORDS: FieldWords<CardValues> = {
  forbidden: "Forbidden tools",
  tools: ["Listed tools", listOrAll],
  servers: ["Listed servers", listOrAll],
  builtin: ["Built-in tools", sentenceCase],
  other: ["Other tools", sentenceCase],
  perTool: ["Rules by tool", (rules) => rulesInWords(rules).join(", ") || "none"],
  credentialRefs: "Credentials",
};

function rulesInWords(rules: CardValues["perTool"]): string[] {
  return rules.map(([tool, permission]) => `${tool}: ${permission.toLowerCase()}`);
}

function Editor({ agent, settings: { latestVersion } }: TabProps): ReactNode {
  const saved = valuesOf(latestVersion.card);
  const draft = useDraft(saved, { words: FIELD_WORDS });
  const save = useChange(SaveCard, { inline: true, done: "Card saved" });
  const { values, set } = draft;
  const card = cardOf(values);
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
          error={fieldError(save.error, "forbidden", values.forbidden)}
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
            error={fieldError(save.error, "tools", values.tools)}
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
            error={fieldError(save.error, "server")}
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
          error={fieldError(save.error, "model")}
          onChange={(model) => set({ model })}
        />
        <NamesInput
          label="Credentials"
          description="Names only, never a value. Each must then be bound, under Credentials."
          data={distinct(data?.mcpServers.map(({ credentialRef }) => credentialRef))}
          value={values.credentialRefs}
          error={fieldError(save.error, "credentialRefs", values.credentialRefs)}
          onChange={(credentialRefs) => set({ credentialRefs })}
        />
      </Section>
      <SaveBar
        draft={draft}
        change={save}
        variables={{ input: { agentId: agent.id, card, expectedVersionId: latestVersion.id } }}
        title="Save this card?"
        submit="Save card"
        warnings={cardWarnings(saved, values)}
        fields={["forbidden", "tools", "server", "credentialRefs", "model"]}
      >
        <Text>It becomes a new version, which no session has until it is released.</Text>
        <Replay agentId={agent.id} changes={{ card }} />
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
        "Rules by tool": <Chips names={rulesInWords(perTool)} />,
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
