import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql, type ResultOf, type Schema } from "../api/graphql";
import { useChange, useGraph } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import { Choices, type ChoiceWords, Loaded, ErrorAlert, SaveBar, Section, useDraft } from "../ui";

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

function Form({
  saved,
  editable,
}: {
  saved: ResultOf<typeof Access>["workspace"];
  editable: boolean;
}): ReactNode {
  const workspaceId = useViewer().workspace.id;
  const draft = useDraft(saved);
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
      <ErrorAlert error={save.error} />
      {editable && (
        <SaveBar draft={draft}>
          <Button
            disabled={!draft.dirty}
            loading={save.isPending}
            onClick={() => save.mutate({ input: { workspaceId, ...draft.changes } })}
          >
            Save
          </Button>
        </SaveBar>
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
