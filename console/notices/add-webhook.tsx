import { NativeSelect, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { graphql, type Schema } from "../api/graphql";
import { useChange } from "../api/hooks";
import { useTeamOptions } from "../teams/team-options";
import { Choices, type ChoiceWords, type Closable, FormDialog, ShownOnce, useFields } from "../ui";

const Create = graphql(`
  mutation CreateWebhook($input: CreateWebhookInput!) {
    createWebhook(input: $input) {
      secret
    }
  }
`);

type Kind = Schema<"WebhookKind">;

const KINDS: ChoiceWords<Kind> = {
  SLACK: { label: "Slack", description: "A message in a channel when a request waits." },
  SIGNED: { label: "Signed", description: "JSON for your own service when a request opens and ends." },
};

function ReadersSelect({ teamId, onChange }: { teamId: string; onChange: (id: string) => void }): ReactNode {
  const { options: teams, error } = useTeamOptions();
  return (
    <NativeSelect
      label="Read by"
      description={
        teamId
          ? "It hears only of this team's agents, with the summary when the whole team sees the session."
          : "It hears of every request, with the summary when every member sees the session."
      }
      data={[{ value: "", label: "The whole workspace" }, ...teams]}
      value={teamId}
      onChange={(event) => onChange(event.target.value)}
      error={error?.message}
    />
  );
}

export function AddWebhook({ onClose }: Closable): ReactNode {
  const [kind, setKind] = useState<Kind>("SLACK");
  const [teamId, setTeamId] = useState("");
  const create = useChange(Create, {
    inline: true,
    onSuccess: () => kind === "SLACK" && onClose(),
  });
  const { values, names, field } = useFields({ name: "", url: "" }, create.error);
  if (create.data && kind === "SIGNED") {
    return (
      <ShownOnce
        title="Copy the signing secret"
        label="the signing secret"
        secret={create.data.createWebhook.secret}
        onClose={onClose}
      >
        Give it to a Standard Webhooks library in your receiver.
      </ShownOnce>
    );
  }

  const isSlack = kind === "SLACK";
  return (
    <FormDialog
      title="Add a webhook"
      submit="Add the webhook"
      change={create}
      fields={names}
      onClose={onClose}
      onSubmit={() => create.mutate({ input: { kind, ...values, teamId: teamId || null } })}
    >
      <Choices label="Kind" words={KINDS} value={kind} onChange={setKind} />
      <TextInput
        label="Name"
        placeholder={isSlack ? "#approvals" : "On-call pager"}
        required
        data-autofocus
        {...field("name")}
      />
      <TextInput
        label="URL"
        placeholder={isSlack ? "https://hooks.slack.com/services/…" : "https://…"}
        description={`${isSlack ? "From Incoming Webhooks in your Slack app. " : ""}It is a secret, and is not shown again.`}
        required
        inputMode="url"
        autoComplete="off"
        spellCheck={false}
        {...field("url")}
      />
      <ReadersSelect teamId={teamId} onChange={setTeamId} />
    </FormDialog>
  );
}
