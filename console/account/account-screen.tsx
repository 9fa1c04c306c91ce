import { Button, Group, PasswordInput, Stack, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { PropsWithChildren, ReactNode } from "react";
import { fieldError } from "../api/errors";
import { graphql } from "../api/graphql";
import { useChange, useUnkeyedChange } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import { Facts, Page, ErrorAlert, Safe, Section, sentenceCase } from "../ui";

const SetName = graphql(`
  mutation SetDisplayName($input: SetDisplayNameInput!) {
    setDisplayName(input: $input) {
      receiptId
    }
  }
`);

const ChangePassword = graphql(`
  mutation ChangePassword($input: ChangePasswordInput!) {
    changePassword(input: $input) {
      receiptId
    }
  }
`);

interface FormProps extends PropsWithChildren {
  submit: string;
  pending: boolean;
  onSubmit: () => void;
}

function Form({ submit, pending, onSubmit, children }: FormProps): ReactNode {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <Stack maw={400}>
        {children}
        <Group>
          <Button type="submit" variant="default" loading={pending}>
            {submit}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

function Name(): ReactNode {
  const { user, workspace } = useViewer();
  const [displayName, setDisplayName] = useInputState(user.displayName);
  const save = useChange(SetName, { inline: true, done: "Name saved" });
  return (
    <Section title="You" description="Your name stands beside all that you approve, deny and change.">
      <Facts
        facts={{
          Email: <Safe>{user.email}</Safe>,
          Workspace: <Safe>{workspace.name}</Safe>,
          Role: sentenceCase(user.role),
        }}
      />
      <Form
        submit="Save name"
        pending={save.isPending}
        onSubmit={() => save.mutate({ input: { displayName } })}
      >
        <TextInput
          label="Your name"
          autoComplete="name"
          required
          value={displayName}
          onChange={setDisplayName}
          error={fieldError(save.error, "displayName")}
        />
        <ErrorAlert error={save.error} fields={["displayName"]} />
      </Form>
    </Section>
  );
}

function Password(): ReactNode {
  const { user } = useViewer();
  const [currentPassword, setCurrentPassword] = useInputState("");
  const [password, setPassword] = useInputState("");
  const change = useUnkeyedChange(ChangePassword, {
    inline: true,
    done: "Password changed",
    onSuccess() {
      setCurrentPassword("");
      setPassword("");
    },
  });
  return (
    <Section title="Password" description="Changing it ends your other logins. Your keys go on working.">
      <Form
        submit="Change password"
        pending={change.isPending}
        onSubmit={() => change.mutate({ input: { currentPassword, password } })}
      >
        {/* It tells a password manager whose password this is. */}
        <input hidden readOnly autoComplete="username" value={user.email} />
        <PasswordInput
          label="Current password"
          autoComplete="current-password"
          required
          value={currentPassword}
          onChange={setCurrentPassword}
        />
        <PasswordInput
          label="New password"
          description="12 characters or more."
          autoComplete="new-password"
          required
          value={password}
          onChange={setPassword}
          error={fieldError(change.error, "password")}
        />
        <ErrorAlert error={change.error} fields={["password"]} />
      </Form>
    </Section>
  );
}

export default function AccountScreen(): ReactNode {
  const { user } = useViewer();
  return (
    <Page title="Account" narrow>
      <Name />
      {user.hasPassword && <Password />}
    </Page>
  );
}
