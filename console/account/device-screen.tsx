import { Button, Group, Text, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useLocation, useNavigate } from "react-router";
import { graphql } from "../api/graphql";
import { useChange, useGraph } from "../api/hooks";
import { AuthForm } from "../auth/auth-frame";
import { useViewer } from "../shell/viewer";
import { ErrorAlert, Facts, Hint, Loading, Page, Safe, Section } from "../ui";

const Waiting = graphql(`
  query DeviceLogin($userCode: String!) {
    deviceLogin(userCode: $userCode) {
      name
      userCode
    }
  }
`);

const Answer = graphql(`
  mutation AnswerDeviceLogin($input: AnswerDeviceLoginInput!) {
    answerDeviceLogin(input: $input) {
      receiptId
    }
  }
`);

function Confirmation({ code }: { code: string }): ReactNode {
  const { user } = useViewer();
  const navigate = useNavigate();
  const { data, error, isLoading } = useGraph(
    Waiting,
    { userCode: code },
    { enabled: code !== "", once: true },
  );
  const answer = useChange(Answer, { inline: true });
  if (answer.isSuccess) {
    return (
      <Text role="status">
        {answer.variables.input.allow
          ? "Logged in. You can go back to the terminal."
          : "Refused. It gets no key."}
      </Text>
    );
  }
  if (isLoading) return <Loading />;
  if (!data) {
    return (
      <AuthForm
        submit="Continue"
        change={{ isPending: false, error }}
        onSubmit={(field) => void navigate({ hash: field("code") })}
      >
        <TextInput name="code" label="Code" placeholder="BCDF-GHJK" autoComplete="off" autoFocus required />
      </AuthForm>
    );
  }

  const { name, userCode } = data.deviceLogin;
  const send = (allow: boolean) => () => answer.mutate({ input: { userCode, allow } });
  return (
    <>
      <Facts
        facts={{
          Code: userCode,
          "It calls itself": <Safe>{name}</Safe>,
          "It acts as": <Safe>{user.email}</Safe>,
        }}
      />
      <Hint warning>
        Allow it only if you have just run this login yourself, and your terminal shows the same code. Refuse
        a link or code that someone sent you.
      </Hint>
      <ErrorAlert error={answer.error} />
      <Group gap="xs">
        <Button onClick={send(true)} disabled={answer.isPending}>
          Allow this login
        </Button>
        <Button onClick={send(false)} disabled={answer.isPending} variant="default">
          Refuse
        </Button>
      </Group>
    </>
  );
}

export default function DeviceScreen(): ReactNode {
  const code = useLocation().hash.slice(1).replaceAll("%20", "");
  return (
    <Page title="Log in a terminal" narrow>
      <Section
        title="countersign login"
        description="It gets a key that starts and reads your sessions, and cannot answer a request."
      >
        <Confirmation key={code} code={code} />
      </Section>
    </Page>
  );
}
