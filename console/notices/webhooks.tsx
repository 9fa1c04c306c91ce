import { Button, Group, Text } from "@mantine/core";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { useChange, useGraph } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import { type Closable, Confirm, DialogButton, Loaded, Safe, Section, sentenceCase } from "../ui";
import { AddWebhook } from "./add-webhook";
import { NoticeState, POLL } from "./notice-state";
import classes from "./rows.module.css";

// A workspace's webhooks fit one page.
const WebhookList = graphql(`
  query Webhooks {
    webhooks(first: 100) {
      nodes {
        id
        kind
        name
        teamName
        lastNotice: lastTriedNotice {
          state
          attempts
          problem
        }
      }
    }
  }
`);

const Test = graphql(`
  mutation TestWebhook($input: WebhookInput!) {
    testWebhook(input: $input) {
      receiptId
    }
  }
`);

const Delete = graphql(`
  mutation DeleteWebhook($input: WebhookInput!) {
    deleteWebhook(input: $input) {
      receiptId
    }
  }
`);

type Webhook = ResultOf<typeof WebhookList>["webhooks"]["nodes"][number];

function RemoveWebhook({ id: webhookId, name, onClose }: Webhook & Closable): ReactNode {
  const remove = useChange(Delete, { inline: true, done: "Webhook removed", onSuccess: onClose });
  return (
    <Confirm
      title="Remove this webhook?"
      submit="Remove the webhook"
      change={remove}
      onClose={onClose}
      onSubmit={() => remove.mutate({ input: { webhookId } })}
    >
      <Safe>{name}</Safe> gets no more notices, and its part of the delivery log is deleted.
    </Confirm>
  );
}

function Actions(webhook: Webhook): ReactNode {
  const test = useChange(Test);
  return (
    <Group gap="xs">
      <Button
        size="xs"
        variant="default"
        loading={test.isPending}
        onClick={() => test.mutate({ input: { webhookId: webhook.id } })}
      >
        Send a test
      </Button>
      <DialogButton
        size="xs"
        variant="default"
        dialog={(close) => <RemoveWebhook {...webhook} onClose={close} />}
      >
        Remove
      </DialogButton>
    </Group>
  );
}

function WebhookRow({ webhook, manages }: { webhook: Webhook; manages: boolean }): ReactNode {
  const { name, kind, teamName, lastNotice } = webhook;
  return (
    <li>
      <div className={classes.main}>
        <Group gap="xs">
          <Text fw={560}>
            <Safe>{name}</Safe>
          </Text>
          {lastNotice && <NoticeState {...lastNotice} />}
        </Group>
        <Text size="xs" c="dimmed">
          {sentenceCase(kind)} · read by <Safe>{teamName ?? "the whole workspace"}</Safe>
        </Text>
        {lastNotice?.problem && <Text size="xs">{lastNotice.problem}</Text>}
      </div>
      {manages && <Actions {...webhook} />}
    </li>
  );
}

export function Webhooks(): ReactNode {
  const manages = useViewer().can("workspace.manage");
  const query = useGraph(WebhookList, {}, POLL);
  return (
    <Section
      title="Slack and webhooks"
      description={`They tell a channel or a service that a request waits.${manages ? "" : " Owners and admins add them."}`}
      actions={
        manages && (
          <DialogButton leftSection={<Plus />} dialog={(close) => <AddWebhook onClose={close} />}>
            Add a webhook
          </DialogButton>
        )
      }
    >
      <Loaded query={query}>
        {({ webhooks: { nodes } }) =>
          nodes.length === 0 ? (
            <Text c="dimmed">None yet.</Text>
          ) : (
            <ul className={classes.rows}>
              {nodes.map((webhook) => (
                <WebhookRow key={webhook.id} webhook={webhook} manages={manages} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Section>
  );
}
