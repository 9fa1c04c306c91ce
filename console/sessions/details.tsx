import { Anchor, Badge, Button, Group, Stack, Text, Title } from "@mantine/core";
import type { PropsWithChildren, ReactNode } from "react";
import { Link } from "react-router";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import { MODES } from "../profiles/modes";
import { ProfileName } from "../profiles/profile-name";
import { Summary } from "../requests/summary";
import { Facts } from "../ui/facts";
import { Safe } from "../ui/safe-text";
import { Ago } from "../ui/time";
import { dollars } from "../ui/words";
import type { Session } from "./session";
import { audienceOf } from "./share-dialog";

const ForgetCall = graphql(`
  mutation ForgetCall($input: ForgetCallInput!) {
    forgetCall(input: $input) {
      receiptId
    }
  }
`);

const ISOLATION = { SANDBOX: "In a sandbox", DIRECT: "Not isolated", NONE: "File tools only" };

function Part({ title, children }: PropsWithChildren<{ title: string }>): ReactNode {
  return (
    <Stack gap="xs">
      <Title order={2} size="h3">
        {title}
      </Title>
      {children}
    </Stack>
  );
}

function RememberedCalls({
  session: { id: sessionId, rememberedCalls, answerable },
}: {
  session: Session;
}): ReactNode {
  const forget = useChange(ForgetCall, { done: "That call will ask again" });
  if (rememberedCalls.length === 0) {
    return (
      <Text size="xs" c="dimmed">
        None. Whoever allows a call can allow it for the rest of the session.
      </Text>
    );
  }
  return rememberedCalls.map(({ id, summary, rememberedBy }) => (
    <div key={id}>
      <Summary>{summary}</Summary>
      <Group justify="space-between" wrap="nowrap" mt={2}>
        <Text size="xs" c="dimmed" truncate>
          <Safe>{rememberedBy.displayName ?? "A key"}</Safe>
        </Text>
        {answerable && (
          <Button
            variant="default"
            size="compact-xs"
            flex="none"
            loading={forget.isPending && forget.variables.input.rememberedId === id}
            onClick={() => forget.mutate({ input: { sessionId, rememberedId: id } })}
          >
            Revoke
          </Button>
        )}
      </Group>
    </div>
  ));
}

export function Details({ session }: { session: Session }): ReactNode {
  const { agent, agentSummary, createdBy, repository, runtime, usage, isolation, kind } = session;
  const agentName = agentSummary && <Safe>{agentSummary.name}</Safe>;
  return (
    <Stack gap="xl" fz={13}>
      <Facts
        facts={{
          Agent: agent ? (
            <Anchor component={Link} to={`/agents/${agent.id}`}>
              {agentName}
            </Anchor>
          ) : (
            agentName
          ),
          Release: agentSummary?.releaseLabel,
          "Started by": <Safe>{createdBy?.displayName ?? "An agent key"}</Safe>,
          Started: <Ago at={session.createdAt} />,
          "Seen by": <Safe>{audienceOf(session)}</Safe>,
          Profile: <ProfileName id={runtime.profileId} />,
          Mode: MODES[runtime.permissionMode].label,
          Model: kind === "HOSTED" && (
            <Safe>{runtime.kind === "SCRIPTED" ? "None (scripted)" : runtime.model}</Safe>
          ),
          Repository: repository && <Safe>{repository.fullName}</Safe>,
          Runs: kind === "ATTACHED" ? "On its own machine" : isolation && ISOLATION[isolation],
          Tokens: usage.tokenCount > 0 && usage.tokenCount.toLocaleString("en"),
          Cost: usage.costKind === "ESTIMATED" && `About ${dollars(Number(usage.costUsd))}`,
        }}
      />
      <Part title="Remembered calls">
        <RememberedCalls session={session} />
      </Part>
      <Part title="Tools">
        <Group gap={4}>
          {runtime.tools.map((tool) => (
            <Badge key={tool} color="gray">
              <Safe>{tool}</Safe>
            </Badge>
          ))}
        </Group>
      </Part>
    </Stack>
  );
}
