import { Anchor, Timeline, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link, Route, Routes, useParams } from "react-router";
import { useConnection } from "../api/live";
import { Facts } from "../ui/facts";
import { Page, Section } from "../ui/page";
import { Prose, Safe } from "../ui/safe-text";
import { Loaded, NotFound } from "../ui/states";
import { formatTime } from "../ui/time";
import { sentenceCase } from "../ui/words";
import { answererOf } from "./answers";
import { type Request, useRequest } from "./request";
import { RequestCard } from "./request-card";

function History({
  request: { createdAt, answers, session, rule, tool, state, expiresAt },
}: {
  request: Request;
}): ReactNode {
  const when = (at: string): ReactNode => (
    <Text size="xs" c="dimmed">
      {formatTime(at)}
    </Text>
  );
  return (
    <Section title="History">
      <Timeline bulletSize={12} lineWidth={2} active={answers.length}>
        <Timeline.Item title="The agent asked">{when(createdAt)}</Timeline.Item>
        {answers.map((answer) => (
          <Timeline.Item
            key={answer.id}
            color={answer.decision === "ALLOW" ? "green" : "red"}
            title={
              <Safe>{`${answer.decision === "ALLOW" ? "Approved" : "Denied"} by ${answererOf(answer)}`}</Safe>
            }
          >
            {answer.reason && <Prose>{answer.reason}</Prose>}
            {when(answer.createdAt)}
          </Timeline.Item>
        ))}
        {state === "PENDING" && (
          <Timeline.Item title="Expires if nobody answers">{when(expiresAt)}</Timeline.Item>
        )}
      </Timeline>
      <Facts
        facts={{
          Session: session && (
            <Anchor component={Link} to={`/sessions/${session.id}`}>
              <Safe>{session.title}</Safe>
            </Anchor>
          ),
          "Started by": session?.createdBy && <Safe>{session.createdBy.displayName}</Safe>,
          Tool: <Safe>{tool}</Safe>,
          Rule: sentenceCase(rule),
        }}
      />
    </Section>
  );
}

function RequestPage(): ReactNode {
  const { id = "" } = useParams();
  return (
    <Loaded query={useRequest(id, { poll: useConnection() !== "live" })} page>
      {(request) =>
        request ? (
          <Page narrow title="Request" back={{ to: "/inbox", label: "Inbox" }}>
            <RequestCard key={id} id={request.id} place="page" />
            <History request={request} />
          </Page>
        ) : (
          <NotFound what="request" />
        )
      }
    </Loaded>
  );
}

export default function RequestScreen(): ReactNode {
  return (
    <Routes>
      <Route path=":id" element={<RequestPage />} />
      <Route path="*" element={<NotFound what="request" />} />
    </Routes>
  );
}
