import { Switch } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import { SaveBar, Section, useDraft } from "../ui";

const SetOversight = graphql(`
  mutation SetOversight($input: SetOversightInput!) {
    setOversight(input: $input) {
      receiptId
    }
  }
`);

export function Oversight({ editable }: { editable: boolean }): ReactNode {
  const { workspace } = useViewer();
  const draft = useDraft({ oversight: workspace.oversight });
  const save = useChange(SetOversight, { inline: true, done: "Oversight saved" });
  const { oversight } = draft.values;
  return (
    <>
      <Section
        title="Oversight"
        description="A session is overseen or not from its start, for life. People are told as they log in, and on the session."
      >
        <Switch
          label="Owners and admins see every new session"
          description="Private ones too. Only they can erase such a session."
          disabled={!editable}
          checked={oversight}
          onChange={({ currentTarget }) => draft.set({ oversight: currentTarget.checked })}
        />
      </Section>
      {editable && (
        <SaveBar
          draft={draft}
          change={save}
          variables={{ input: { workspaceId: workspace.id, oversight } }}
          title={oversight ? "Turn oversight on?" : "Turn oversight off?"}
          submit={oversight ? "Turn on" : "Turn off"}
          warnings={[
            oversight
              ? "Every owner and admin then reads each new session whole, and can answer its requests."
              : "People can then keep new sessions from owners and admins, and erase them.",
          ]}
        />
      )}
    </>
  );
}
