import { Anchor, Badge, Code, Drawer, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphql, type ResultOf } from "../api/graphql";
import { RedactionNote } from "../requests/redaction";
import { Summary } from "../requests/summary";
import { type Closable, CodeBlock, Facts, Muted, Safe, sentenceCase } from "../ui";
import { formatExactTime } from "../ui/time";

export const EntryFields = graphql(`
  fragment EntryFields on AuditEntry {
    id
    action
    occurredAt
    sessionId
    agentId
    callId
    decision
    detail
    hash
    previousHash
    actor {
      displayName
      principal {
        kind
      }
    }
    call {
      summary
      reason
      input
      redaction
    }
  }
`);

export type Entry = ResultOf<typeof EntryFields>;

const PARTIES = {
  USER: "A person",
  API_KEY: "A key",
  RUNNER: "The agent",
  POLICY: "The rules",
  OPERATOR: "The operator",
};

const COLORS: Record<string, string> = { allow: "green", ask: "yellow", deny: "red" };

/** The fields of `detail` that say best what an entry is about. */
const TELLING = [
  "tool",
  "name",
  "email",
  "display_name",
  "slug",
  "role",
  "profile_id",
  "credential_ref",
  "writes",
  "reason",
  "cause",
  "ip_address",
];

export function When({ entry }: { entry: Entry }): ReactNode {
  return (
    <time dateTime={entry.occurredAt} style={{ whiteSpace: "nowrap" }}>
      {formatExactTime(entry.occurredAt)}
    </time>
  );
}

export function Who({ entry: { actor } }: { entry: Entry }): ReactNode {
  if (!actor.displayName) return <Muted>{PARTIES[actor.principal.kind]}</Muted>;
  return (
    <span>
      <Safe>{actor.displayName}</Safe>
      {actor.principal.kind === "API_KEY" && <Muted> by key</Muted>}
    </span>
  );
}

export function Outcome({ entry: { decision } }: { entry: Entry }): ReactNode {
  return decision && <Badge color={COLORS[decision]}>{sentenceCase(decision)}</Badge>;
}

export function About({ entry: { call, detail } }: { entry: Entry }): ReactNode {
  if (call) return <Summary>{call.summary}</Summary>;
  return (
    <Safe>
      {TELLING.map((field) => detail[field])
        .filter((value) => typeof value === "string")
        .join(" · ")}
    </Safe>
  );
}

export function EntryDrawer({ entry, onClose }: { entry: Entry } & Closable): ReactNode {
  const { id, action, sessionId, agentId, callId, call, detail, hash, previousHash } = entry;
  const link = (to: string, label: string): ReactNode => (
    <Anchor component={Link} to={to} onClick={onClose} mr="sm">
      {label}
    </Anchor>
  );
  const block = (title: string, value: object): ReactNode => (
    <>
      <Title order={3}>{title}</Title>
      <CodeBlock>{JSON.stringify(value, null, 2)}</CodeBlock>
    </>
  );
  const digest = (value: string): ReactNode => (
    <Code>
      <Safe>{value}</Safe>
    </Code>
  );
  return (
    <Drawer opened onClose={onClose} position="right" size="lg" padding="lg" title={<b>Entry {id}</b>}>
      <Stack gap="md">
        <Facts
          facts={{
            What: (
              <>
                {sentenceCase(action)} <Outcome entry={entry} />
              </>
            ),
            Who: <Who entry={entry} />,
            When: <When entry={entry} />,
            Why: call?.reason && <Safe>{call.reason}</Safe>,
            Call: callId && link(`/audit?call=${callId}`, "All its entries"),
            Session: sessionId && (
              <>
                {link(`/audit?session=${sessionId}`, "All its entries")}
                {(call || !callId) && link(`/sessions/${sessionId}`, "Open it")}
              </>
            ),
            Agent: agentId && (
              <>
                {link(`/audit?agent=${agentId}`, "All its entries")}
                {link(`/agents/${agentId}`, "Open it")}
              </>
            ),
          }}
        />
        {call && block("Parameters", call.input)}
        {call && <RedactionNote redaction={call.redaction} />}
        {callId && !call && (
          <Text c="dimmed">The call's parameters stay with its session, which you do not see.</Text>
        )}
        {Object.keys(detail).length > 0 && block("Recorded", detail)}
        <Title order={3}>Its link in the chain</Title>
        <Facts facts={{ Hash: digest(hash), Previous: digest(previousHash) }} />
      </Stack>
    </Drawer>
  );
}
