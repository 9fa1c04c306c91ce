import { Badge, Button, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { visible } from "../../policy/visible";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import { KeyList } from "../keys/key-list";
import { NewKeyButton } from "../keys/new-key";
import { type Closable, Confirm, count, DialogButton, formatTime, ListHeading, Named, Section } from "../ui";
import type { Settings, TabProps } from "./agent";

const Bind = graphql(`
  mutation BindCredential($input: BindCredentialInput!) {
    bindCredential(input: $input) {
      receiptId
    }
  }
`);

const Unbind = graphql(`
  mutation UnbindCredential($input: UnbindCredentialInput!) {
    unbindCredential(input: $input) {
      receiptId
    }
  }
`);

type Binding = Settings["credentialBindings"][number];

function UnbindDialog({
  agent,
  settings,
  binding,
  onClose,
}: TabProps & Closable & { binding: Binding }): ReactNode {
  const unbind = useChange(Unbind, { inline: true, onSuccess: onClose });
  return (
    <Confirm
      title="Remove this binding?"
      submit="Unbind"
      change={unbind}
      onSubmit={() => unbind.mutate({ input: { agentId: agent.id, bindingId: binding.id } })}
      onClose={onClose}
    >
      {settings.revokeNotice} You see {count(binding.runningSessions, "open session")} with this credential.
    </Confirm>
  );
}

function Credential({ name, ...props }: TabProps & { name: string }): ReactNode {
  const { agent, settings, editable } = props;
  const bind = useChange(Bind);
  const binding = settings.credentialBindings.find(({ credentialRef }) => credentialRef === name);
  return (
    <Group justify="space-between" wrap="nowrap">
      <Named
        name={name}
        badge={binding ? <Badge color="green">Bound</Badge> : <Badge color="yellow">Not bound</Badge>}
        detail={
          binding
            ? `Since ${formatTime(binding.boundAt)}`
            : "A release that names it cannot be activated, or start a session."
        }
      />
      {editable &&
        (binding ? (
          <DialogButton
            variant="subtle"
            size="compact-sm"
            flex="none"
            aria-label={`Unbind ${visible(name)}`}
            dialog={(close) => <UnbindDialog {...props} binding={binding} onClose={close} />}
          >
            Unbind
          </DialogButton>
        ) : (
          <Button
            size="compact-sm"
            flex="none"
            aria-label={`Bind ${visible(name)}`}
            loading={bind.isPending}
            onClick={() => bind.mutate({ input: { agentId: agent.id, credentialRef: name } })}
          >
            Bind
          </Button>
        ))}
    </Group>
  );
}

export function CredentialsTab(props: TabProps): ReactNode {
  const { agent, settings, editable } = props;
  // Every release counts, since a rollback needs its credentials bound too.
  const names = new Set([
    ...[settings.latestVersion, ...settings.releases].flatMap(({ card }) => card.capabilities.credentialRefs),
    ...settings.credentialBindings.map(({ credentialRef }) => credentialRef),
  ]);
  return (
    <>
      <Section
        title="Credentials"
        description="The card names a credential, and binding lets new sessions use it. Its value stays on the worker."
      >
        {names.size === 0 && <Text c="dimmed">The card names none.</Text>}
        {[...names].sort().map((name) => (
          <Credential key={name} name={name} {...props} />
        ))}
      </Section>
      {editable && (
        <>
          <ListHeading
            title="Agent keys"
            description="An agent key reaches only this agent's sessions, and never answers its own."
          >
            <NewKeyButton agentId={agent.id} />
          </ListHeading>
          <KeyList agentId={agent.id} />
        </>
      )}
    </>
  );
}
