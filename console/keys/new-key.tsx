import { Checkbox, Select, Stack, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { serverNow } from "../api/clock";
import { DAY_MS } from "../api/days";
import { fieldError } from "../api/errors";
import { graphql, type Schema } from "../api/graphql";
import { useChange } from "../api/hooks";
import { type Closable, DialogButton, FormDialog, Hint, ShownOnce } from "../ui";

const CreateKey = graphql(`
  mutation CreateApiKey($input: CreateApiKeyInput!) {
    createApiKey(input: $input) {
      secret
    }
  }
`);

type Scope = Schema<"Scope">;

const SCOPES: [Scope, string][] = [
  ["SESSIONS_READ", "Read sessions, their events and their requests."],
  ["SESSIONS_WRITE", "Start sessions, and send them messages."],
  ["SESSIONS_APPROVE", "Answer requests."],
  ["SESSIONS_CONTROL", "Interrupt, pause, resume and end sessions."],
  ["WORKSPACE_MANAGE", "Work with people, teams, agents and settings, within your role."],
];

/** All that the key of an attached agent may have. */
const ATTACHING: Scope[] = ["SESSIONS_READ", "SESSIONS_WRITE"];

const LIFETIMES: Record<string, number | null> = {
  "In 7 days": 7,
  "In 30 days": 30,
  "In 90 days": 90,
  "In a year": 365,
  Never: null,
};

/** A scope as the manual and /v1 spell it. */
export function scopeName(scope: Scope): string {
  return scope.toLowerCase().replace("_", ":");
}

function NewKey({ agentId, onClose }: { agentId?: string } & Closable): ReactNode {
  const [name, setName] = useInputState("");
  const [scopes, setScopes] = useState(ATTACHING);
  const [lifetime, setLifetime] = useInputState("In 90 days");
  const create = useChange(CreateKey, { inline: true });
  // Fixed, so that a second try sends the same input.
  const [openedAt] = useState(serverNow);
  if (create.data) {
    return (
      <ShownOnce
        title="Your new key"
        label="the key"
        secret={create.data.createApiKey.secret}
        onClose={onClose}
      >
        Whoever has this key acts as {agentId ? "this agent" : "you"}, within its scopes. Send it as a bearer
        token.
      </ShownOnce>
    );
  }

  function submit(): void {
    const days = LIFETIMES[lifetime];
    const expiresAt = days ? new Date(openedAt + days * DAY_MS).toISOString() : null;
    create.mutate({ input: { kind: agentId ? "AGENT" : "PERSONAL", agentId, name, scopes, expiresAt } });
  }

  return (
    <FormDialog
      title={agentId ? "New agent key" : "New personal key"}
      submit="Create key"
      change={create}
      fields={["name"]}
      warnings={[
        scopes.includes("SESSIONS_APPROVE") &&
          "Whoever holds this key can approve calls, with no person looking.",
      ]}
      disabled={scopes.length === 0}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        placeholder="What it is for"
        data-autofocus
        required
        value={name}
        onChange={setName}
        error={fieldError(create.error, "name")}
      />
      <Checkbox.Group label="Scopes" value={scopes} onChange={(chosen) => setScopes(chosen as Scope[])}>
        <Stack gap="xs" mt={4}>
          {SCOPES.filter(([scope]) => !agentId || scope !== "WORKSPACE_MANAGE").map(
            ([scope, description]) => (
              <Checkbox key={scope} value={scope} label={scopeName(scope)} description={description} />
            ),
          )}
        </Stack>
      </Checkbox.Group>
      {scopes.some((scope) => !ATTACHING.includes(scope)) && (
        <Hint>
          A key with these scopes cannot attach an agent, since the agent could read it and use them.
        </Hint>
      )}
      <Select label="Expires" data={Object.keys(LIFETIMES)} value={lifetime} onChange={setLifetime} />
    </FormDialog>
  );
}

/** Makes a personal key, or a key of this agent. */
export function NewKeyButton({ agentId }: { agentId?: string }): ReactNode {
  return (
    <DialogButton
      variant={agentId ? "default" : "filled"}
      leftSection={<Plus />}
      dialog={(close) => <NewKey agentId={agentId} onClose={close} />}
    >
      New key
    </DialogButton>
  );
}
