import { Anchor, Text, Timeline } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { Facts } from "../ui/facts";
import { Section } from "../ui/page";
import { Prose, Safe } from "../ui/safe-text";
import { formatTime } from "../ui/time";
import { answererOf } from "./answers";
import type { Request } from "./request";
import { ruleInWords } from "./verdict";

interface Step {
  title: string;
  at: string;
  color?: string;
  reason?: string | null;
}

/** A person's denial is one of the answers, and needs no step of its own. */
function endOf({ state, cause, answers }: Request): Omit<Step, "at"> | null {
  if (state === "EXECUTED") return { title: "It finished", color: "green" };
  if (state === "FAILED") return { title: "It ended with an error", color: "red" };
  if (state === "UNKNOWN") return { title: "Its runner vanished", color: "yellow" };
  if (state !== "DENIED" || answers.some(({ decision }) => decision === "DENY")) return null;
  const title =
    cause === "EXPIRED" ? "It expired" : cause === "CANCELLED" ? "It was withdrawn" : "It was denied";
  return { title, color: "red" };
}

function pastSteps(request: Request): Step[] {
  const { createdAt, answers, escalations, startedAt, finishedAt, questions } = request;
  const end = questions && request.state !== "DENIED" ? null : endOf(request);
  const steps: Step[] = [
    { title: "The agent asked", at: createdAt },
    ...answers.map((answer) => ({
      title: `${answer.decision === "ALLOW" ? "Approved" : "Denied"} by ${answererOf(answer)}`,
      color: answer.decision === "ALLOW" ? "green" : "red",
      at: answer.createdAt,
      reason: answer.reason,
    })),
    ...escalations
      .filter(({ reached }) => reached)
      .map(({ team, at }) => ({ title: `Escalated to ${team}`, at })),
  ].sort((left, right) => left.at.localeCompare(right.at));
  if (startedAt && !questions) steps.push({ title: "It started", at: startedAt });
  if (finishedAt && end) steps.push({ ...end, at: finishedAt });
  return steps;
}

const DEADLINES: Partial<Record<Request["state"], string>> = {
  PENDING: "Expires unless it is approved",
  APPROVED: "Expires unless it starts",
};

export function History({ request }: { request: Request }): ReactNode {
  const { session, requester, rule, tool, state, expiresAt } = request;
  const past = pastSteps(request);
  const deadline = DEADLINES[state];
  const steps: Step[] = deadline ? [...past, { title: deadline, at: expiresAt }] : past;
  return (
    <Section title="History">
      <Timeline bulletSize={12} lineWidth={2} active={past.length - 1}>
        {steps.map(({ title, at, color, reason }, place) => (
          <Timeline.Item key={place} color={color} title={<Safe>{title}</Safe>}>
            {reason && <Prose>{reason}</Prose>}
            <Text size="xs" c="dimmed">
              {formatTime(at)}
            </Text>
          </Timeline.Item>
        ))}
      </Timeline>
      <Facts
        facts={{
          Session: session && (
            <Anchor component={Link} to={`/sessions/${session.id}`}>
              <Safe>{session.title}</Safe>
            </Anchor>
          ),
          "Asked by": requester?.displayName && <Safe>{requester.displayName}</Safe>,
          Tool: <Safe>{tool}</Safe>,
          Rule: <Safe>{ruleInWords(rule)}</Safe>,
        }}
      />
    </Section>
  );
}
