import { Badge, Group, PasswordInput, Switch, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { fieldError } from "../api/errors";
import { graphql, type ResultOf } from "../api/graphql";
import { useChange, useGraph } from "../api/hooks";
import { POLL } from "../notices/notice-state";
import { useViewer } from "../shell/viewer";
import { useTeamOptions } from "../teams/team-options";
import {
  Ago,
  type Closable,
  Confirm,
  CopyBlock,
  DialogButton,
  Loaded,
  Safe,
  SaveBar,
  Section,
  useDraft,
} from "../ui";
import { TeamPairs } from "./team-pairs";

const SlackSettings = graphql(`
  query SlackSettings {
    slack {
      manifest
      app {
        slackWorkspace
        channels {
          teamId
          channel
        }
        directMessages
        connected
        problem
        problemAt
      }
    }
  }
`);

const SetSlackApp = graphql(`
  mutation SetSlackApp($input: SetSlackAppInput!) {
    setSlackApp(input: $input) {
      receiptId
    }
  }
`);

const RemoveSlackApp = graphql(`
  mutation RemoveSlackApp($input: SettingsInput!) {
    removeSlackApp(input: $input) {
      receiptId
    }
  }
`);

type Settings = ResultOf<typeof SlackSettings>["slack"];

const TOKENS = [
  ["botToken", "Bot token", "From OAuth & Permissions, once the app is installed. It starts with xoxb-."],
  [
    "appToken",
    "App-level token",
    "From Basic Information, with the scope connections:write. It starts with xapp-.",
  ],
] as const;

function TurnOff({ onClose }: Closable): ReactNode {
  const workspaceId = useViewer().workspace.id;
  const remove = useChange(RemoveSlackApp, { inline: true, done: "Slack is off", onSuccess: onClose });
  return (
    <Confirm
      title="Stop answering in Slack?"
      submit="Turn off"
      change={remove}
      onSubmit={() => remove.mutate({ input: { workspaceId } })}
      onClose={onClose}
    >
      The tokens are forgotten. Messages that are in Slack stay as they are, and their buttons do nothing.
    </Confirm>
  );
}

function Status({ connected, slackWorkspace, problem, problemAt }: NonNullable<Settings["app"]>): ReactNode {
  return (
    <>
      <Group gap="xs">
        <Badge color={connected ? "green" : "yellow"}>{connected ? "Connected" : "Not connected"}</Badge>
        <Safe>{slackWorkspace}</Safe>
      </Group>
      {problem && problemAt && (
        <Text size="sm">
          Last problem, <Ago at={problemAt} />: <Safe>{problem}</Safe>
        </Text>
      )}
    </>
  );
}

function Form({ manifest, app }: Settings): ReactNode {
  const { workspace, user } = useViewer();
  const readOnly = user.role !== "OWNER";
  const { nameOf } = useTeamOptions();
  const saved = {
    botToken: "",
    appToken: "",
    channels: app?.channels ?? [],
    directMessages: app?.directMessages ?? true,
  };
  const draft = useDraft(saved, {
    partial: true,
    words: {
      channels: [
        "Channels",
        (pairs) => pairs.map(({ channel, teamId }) => `${nameOf(teamId)} → ${channel}`).join(", ") || "none",
      ],
    },
  });
  const save = useChange(SetSlackApp, { inline: true, done: "Slack saved" });
  const { values } = draft;
  return (
    <>
      <Section
        title="Answer in Slack"
        description={`People allow and deny requests in Slack, as the member whose verified address they have there. ${
          app ? "" : "Make an app in Slack from this manifest, install it, and paste its two tokens. "
        }Only an owner changes these settings.`}
        actions={
          app &&
          !readOnly && (
            <DialogButton variant="default" dialog={(close) => <TurnOff onClose={close} />}>
              Turn off
            </DialogButton>
          )
        }
      >
        {app ? <Status {...app} /> : <CopyBlock label="the manifest" value={manifest} />}
        {TOKENS.map(([name, label, description]) => (
          <PasswordInput
            key={name}
            label={label}
            description={app ? "Left blank, it stays as it is." : description}
            autoComplete="new-password"
            readOnly={readOnly}
            value={values[name]}
            error={fieldError(save.error, name)}
            onChange={({ currentTarget }) => draft.set({ [name]: currentTarget.value })}
          />
        ))}
      </Section>
      <Section
        title="Where people are asked"
        description="Invite the app to a team's channel, and paste the channel's link or id. A message has the call and Allow only in a private channel whose members all see the request."
      >
        <TeamPairs
          name="channel"
          label="Channel"
          placeholder="C0123ABCD"
          readOnly={readOnly}
          pairs={values.channels}
          error={fieldError(save.error, "channel")}
          onChange={(channels) => draft.set({ channels })}
        />
        <Switch
          label="Send direct messages"
          description="To approvers who are asked in no channel, and to people about their own agents."
          disabled={readOnly}
          checked={values.directMessages}
          onChange={({ currentTarget }) => draft.set({ directMessages: currentTarget.checked })}
        />
      </Section>
      {!readOnly && (
        <SaveBar
          draft={draft}
          change={save}
          variables={{ input: { workspaceId: workspace.id, ...draft.changes } }}
          title="Take answers from this Slack?"
          submit="Save Slack"
          fields={["botToken", "appToken", "channel"]}
          warnings={[
            values.botToken !== "" &&
              "Calls are sent to that Slack workspace, and its admins could answer as any member.",
          ]}
        />
      )}
    </>
  );
}

export function Slack(): ReactNode {
  return <Loaded query={useGraph(SlackSettings, {}, POLL)}>{({ slack }) => <Form {...slack} />}</Loaded>;
}
