import { Button, Modal, NativeSelect, Radio, Stack, Text, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { visible } from "../../policy/visible";
import { fieldError } from "../api/errors";
import { graphql, type Schema } from "../api/graphql";
import { useAllPages, useChange } from "../api/hooks";
import { CopyBlock, FormDialog } from "../ui";

const Teams = graphql(`
  query WebhookTeams($after: String) {
    teams(first: 100, after: $after) {
      nodes {
        id
        name
        holding
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const Create = graphql(`
  mutation CreateWebhook($input: CreateWebhookInput!) {
    createWebhook(input: $input) {
      secret
    }
  }
`);

type Kind = Schema<"WebhookKind">;

function ReadersSelect({ teamId, onChange }: { teamId: string; onChange: (id: string) => void }): ReactNode {
  const { data = [], error } = useAllPages(Teams, {}, ({ teams }) => teams);
  const teams = data
    .filter(({ holding }) => !holding)
    .map(({ id, name }) => ({ value: id, label: visible(name) }));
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

function SigningSecret({ secret, onClose }: { secret: string; onClose: () => void }): ReactNode {
  return (
    <Modal opened onClose={onClose} title="Copy the signing secret" closeOnClickOutside={false}>
      <Stack gap="md">
        <Text>Give it to a Standard Webhooks library in your receiver. It is not shown again.</Text>
        <CopyBlock value={secret} label="the signing secret" />
        <Button onClick={onClose} ml="auto">
          Done
        </Button>
      </Stack>
    </Modal>
  );
}

export function AddWebhook({ onClose }: { onClose: () => void }): ReactNode {
  const [kind, setKind] = useState<Kind>("SLACK");
  const [name, setName] = useState("");
  const [url, setUrl] = useState("");
  const [teamId, setTeamId] = useState("");
  const [secret, setSecret] = useState<string | null>(null);
  const create = useChange(Create, {
    inline: true,
    onSuccess: ({ createWebhook }) => (createWebhook.secret ? setSecret(createWebhook.secret) : onClose()),
  });
  if (secret) return <SigningSecret secret={secret} onClose={onClose} />;

  const isSlack = kind === "SLACK";
  return (
    <FormDialog
      title="Add a webhook"
      submit="Add the webhook"
      change={create}
      fields={["name", "url"]}
      onClose={onClose}
      onSubmit={() => create.mutate({ input: { kind, name, url, teamId: teamId || null } })}
    >
      <Radio.Group label="Kind" value={kind} onChange={(value) => setKind(value as Kind)}>
        <Stack gap="xs" mt={6}>
          <Radio value="SLACK" label="Slack" description="A message in a channel when a request waits." />
          <Radio
            value="SIGNED"
            label="Signed"
            description="JSON for your own service when a request opens and ends."
          />
        </Stack>
      </Radio.Group>
      <TextInput
        label="Name"
        placeholder={isSlack ? "#approvals" : "On-call pager"}
        required
        data-autofocus
        value={name}
        onChange={(event) => setName(event.target.value)}
        error={fieldError(create.error, "name")}
      />
      <TextInput
        label="URL"
        placeholder={isSlack ? "https://hooks.slack.com/services/…" : "https://…"}
        description={`${isSlack ? "From Incoming Webhooks in your Slack app. " : ""}It is a secret, and is not shown again.`}
        required
        inputMode="url"
        autoComplete="off"
        spellCheck={false}
        value={url}
        onChange={(event) => setUrl(event.target.value)}
        error={fieldError(create.error, "url")}
      />
      <ReadersSelect teamId={teamId} onChange={setTeamId} />
    </FormDialog>
  );
}
