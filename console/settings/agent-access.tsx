import type { ReactNode } from "react";
import { graphql, type ResultOf, type Schema } from "../api/graphql";
import { useChange, useGraph } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import {
  Choices,
  type ChoiceWords,
  type FieldWords,
  isLooser,
  Loaded,
  SaveBar,
  Section,
  useDraft,
  type Warnings,
} from "../ui";

const Access = graphql(`
  query AgentAccess {
    workspace {
      agentOutsiderAccess
      agentOutsiderSessionVisibility
    }
  }
`);

const SetAccess = graphql(`
  mutation SetAgentAccess($input: SetAgentAccessInput!) {
    setAgentAccess(input: $input) {
      receiptId
    }
  }
`);

const ACCESS: ChoiceWords<Schema<"OutsiderAccess">> = {
  USE: { label: "View and run", description: "They find the agent, and start sessions of it." },
  VIEW: { label: "View only", description: "They find the agent, and cannot run it." },
  NONE: { label: "Hidden", description: "It is in none of their lists or counts." },
};

const VISIBILITY: ChoiceWords<Schema<"OutsiderSessionVisibility">> = {
  MANAGING_TEAM: {
    label: "Responsible team only",
    description:
      "With the agent's administrators, the workspace's owners and admins, and whoever started it.",
  },
  WORKSPACE: {
    label: "Every member",
    description: "Seeing a session does not let them answer its requests.",
  },
};

type Values = ResultOf<typeof Access>["workspace"];

const FIELD_WORDS: FieldWords<Values> = {
  agentOutsiderAccess: ["What they can do", (value) => ACCESS[value].label],
  agentOutsiderSessionVisibility: ["Who sees a session", (value) => VISIBILITY[value].label],
};

function warningsOf(
  saved: Values,
  { agentOutsiderAccess: access, agentOutsiderSessionVisibility: visibility }: Values,
): Warnings {
  return [
    isLooser(["NONE", "VIEW", "USE"], saved.agentOutsiderAccess, access) &&
      `Every member can then ${access === "USE" ? "find and run" : "find"} every agent.`,
    isLooser(["MANAGING_TEAM", "WORKSPACE"], saved.agentOutsiderSessionVisibility, visibility) &&
      "Every member then sees, and can pause or end, each session that is shared with the workspace, past ones too.",
  ];
}

function Form({ saved, editable }: { saved: Values; editable: boolean }): ReactNode {
  const workspaceId = useViewer().workspace.id;
  const draft = useDraft(saved, { words: FIELD_WORDS, partial: true });
  const save = useChange(SetAccess, { inline: true, done: "Agent access saved" });
  return (
    <>
      <Section
        title="Agent access"
        description="For members who neither administer an agent nor are in its responsible team. A change holds at once, for existing sessions too."
      >
        <Choices
          label="What they can do with the agent"
          words={ACCESS}
          readOnly={!editable}
          value={draft.values.agentOutsiderAccess}
          onChange={(agentOutsiderAccess) => draft.set({ agentOutsiderAccess })}
        />
        <Choices
          label="Who sees a session that is shared with the workspace"
          words={VISIBILITY}
          readOnly={!editable}
          value={draft.values.agentOutsiderSessionVisibility}
          onChange={(agentOutsiderSessionVisibility) => draft.set({ agentOutsiderSessionVisibility })}
        />
      </Section>

      {editable && (
        <SaveBar
          draft={draft}
          change={save}
          variables={{ input: { workspaceId, ...draft.changes } }}
          title="Widen access to agents?"
          submit="Widen access"
          warnings={warningsOf(saved, draft.values)}
        />
      )}
    </>
  );
}

export function AgentAccess({ editable }: { editable: boolean }): ReactNode {
  return (
    <Loaded query={useGraph(Access, {})}>
      {({ workspace }) => <Form saved={workspace} editable={editable} />}
    </Loaded>
  );
}
