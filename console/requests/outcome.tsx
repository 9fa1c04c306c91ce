import { Group, Text } from "@mantine/core";
import { CircleAlert, CircleCheck, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { Facts } from "../ui/facts";
import { ExternalLink, Prose, Safe } from "../ui/safe-text";
import { listInWords } from "../ui/words";
import { answererOf, approversOf } from "./answers";
import classes from "./card.module.css";
import { LongText } from "./parameters/long-text";
import type { Request } from "./request";

const AFTER_APPROVAL: Partial<Record<Request["state"], string>> = {
  APPROVED: "It has not started yet.",
  STARTED: "It is running.",
  EXECUTED: "It ran.",
  FAILED: "It ran, and gave an error.",
  UNKNOWN: "Its runner vanished, so it may have run. It will not run again by itself.",
};

function sentenceOf(request: Request): string {
  const { state, cause, answers, questions, result } = request;
  const approvers = listInWords(approversOf(request));
  if (state !== "DENIED") {
    return questions ? `Answered by ${approvers}.` : `Approved by ${approvers}. ${AFTER_APPROVAL[state]}`;
  }
  const denial = answers.find(({ decision }) => decision === "DENY");
  if (denial) {
    return `${questions ? "Declined" : "Denied"} by ${answererOf(denial)}${denial.reason ? `: ${denial.reason}` : "."}`;
  }
  if (cause !== "EXPIRED") return result?.content ?? "It did not run.";
  const given = approversOf(request).length;
  if (given === 0) return "Nobody answered in time.";
  return given < request.approvalsNeeded
    ? `Approved by ${approvers}, but it expired with ${given} of ${request.approvalsNeeded} approvals.`
    : `Approved by ${approvers}, but it did not start in time.`;
}

/** What came of a request that is no longer open. */
export function Outcome({ request, withOutput }: { request: Request; withOutput: boolean }): ReactNode {
  const { state, result, questions, questionAnswers } = request;
  const Icon =
    state === "DENIED" ? CircleX : state === "FAILED" || state === "UNKNOWN" ? CircleAlert : CircleCheck;
  const hasRun = state === "EXECUTED" || state === "FAILED";
  return (
    <>
      {questions?.map(({ questionId, prompt }, place) => {
        const given = questionAnswers?.[place];
        const answer = given && [...given.selected, given.freeText].filter(Boolean).join(", ");
        return (
          <div key={questionId} className={classes.questions}>
            <Facts facts={{ Question: <Prose>{prompt}</Prose>, Answer: answer && <Safe>{answer}</Safe> }} />
          </div>
        );
      })}
      <div className={classes.foot} data-outcome>
        <Group gap={8} wrap="nowrap" align="flex-start">
          <Icon className={classes.verdict} data-tone={state} />
          <Text lineClamp={withOutput ? undefined : 2} role="status">
            <Prose>{sentenceOf(request)}</Prose> {result?.link && <ExternalLink href={result.link} />}
          </Text>
        </Group>
        {withOutput && hasRun && !questions && result?.content && (
          <LongText text={result.content} lines={8} />
        )}
      </div>
    </>
  );
}
