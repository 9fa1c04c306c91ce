import { Anchor, Card, Skeleton, Text, Title } from "@mantine/core";
import { useTimeout } from "@mantine/hooks";
import { type ReactNode, useId, useRef, useState } from "react";
import { Link } from "react-router";
import { Safe } from "../ui/safe-text";
import { Clock } from "../ui/time";
import { AnswerBar } from "./answer-bar";
import { Approvals } from "./approvals";
import classes from "./card.module.css";
import { focusedCard } from "./card-keys";
import { Outcome } from "./outcome";
import { Parameters } from "./parameters/parameters";
import { PushView } from "./parameters/push-view";
import { QuestionForm } from "./question-form";
import { Reasons } from "./reasons";
import { RedactionNote } from "./redaction";
import { type Request, useRequest } from "./request";
import { StateBadge } from "./state-badge";
import { Summary } from "./summary";
import { TimeLeft } from "./time-left";
import { ToolIcon } from "./tool-icon";
import { UserRequest } from "./user-request";

/** A thread names the session itself, and the inbox leaves a call's output to the thread. */
type Place = "inbox" | "thread" | "page";

/** A card takes no click for this long after it appears: that click was aimed at something else. */
const ARMING_MS = 400;

function Origin({ request, place }: { request: Request; place: Place }): ReactNode {
  const { session, requester, tool } = request;
  if (place === "thread") return <Safe>{tool}</Safe>;
  const asker = requester?.agentName ?? requester?.displayName;
  return (
    <>
      {asker && (
        <>
          <b>
            <Safe>{asker}</Safe>
          </b>
          {" · "}
        </>
      )}
      {session ? (
        <Anchor component={Link} to={`/sessions/${session.id}`} c="inherit">
          <Safe>{session.title}</Safe>
        </Anchor>
      ) : (
        <Safe>{tool}</Safe>
      )}
    </>
  );
}

function LoadedCard({ request, place }: { request: Request; place: Place }): ReactNode {
  const card = useRef<HTMLDivElement>(null);
  const titleId = useId();
  const [isArmed, setArmed] = useState(false);
  useTimeout(() => setArmed(true), ARMING_MS, { autoInvoke: true });
  const isOpen = request.state === "PENDING";
  // The button that was pressed is about to go, and the focus would fall back to the top of the page.
  const keepFocus = (): void => {
    if (focusedCard() === card.current) card.current?.focus({ preventScroll: true });
  };
  return (
    <Card
      ref={card}
      component="article"
      padding={0}
      tabIndex={-1}
      aria-labelledby={titleId}
      data-state={request.state}
      data-armed={isArmed || undefined}
      className={classes.card}
    >
      <div className={classes.body}>
        <div className={classes.head}>
          <ToolIcon tool={request.tool} />
          <Text size="xs" truncate component="div" className={classes.origin}>
            <Origin request={request} place={place} />
          </Text>
          <Text size="xs" component="div" flex="none">
            {isOpen ? <TimeLeft request={request} /> : <Clock at={request.createdAt} />}
          </Text>
          <StateBadge {...request} />
        </div>
        <Title order={2} id={titleId} className={classes.title}>
          <Link to={`/requests/${request.id}`}>
            {request.questions ? "The agent has a question" : <Summary>{request.summary}</Summary>}
          </Link>
        </Title>
        {!request.questions && (
          <>
            <Reasons request={request} />
            {request.push ? (
              <PushView push={request.push} />
            ) : (
              <Parameters {...request} spans={request.riskyParts.map(({ span }) => span)} />
            )}
          </>
        )}
        <RedactionNote redaction={request.redaction} />
        {!request.questions && <UserRequest request={request} />}
        <Approvals request={request} />
      </div>
      {!isOpen ? (
        <Outcome request={request} withOutput={place !== "inbox"} />
      ) : request.questions ? (
        <QuestionForm request={request} questions={request.questions} onAnswer={keepFocus} />
      ) : (
        <AnswerBar request={request} onAnswer={keepFocus} />
      )}
    </Card>
  );
}

export function RequestCard({ id, place }: { id: string; place: Place }): ReactNode {
  const { data: request, error } = useRequest(id);
  if (request) return <LoadedCard request={request} place={place} />;
  if (request === undefined && !error)
    return <Skeleton h={180} radius="lg" role="status" aria-label="Loading" />;
  return (
    <Card>
      <Text c="dimmed">{error?.message ?? "You no longer see this request."}</Text>
    </Card>
  );
}
