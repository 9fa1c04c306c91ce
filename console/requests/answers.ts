import { useState } from "react";
import { showFailure } from "../api/change";
import { type ApiError, isOutage } from "../api/errors";
import { graphql, type Schema } from "../api/graphql";
import { useChange } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import { CardFields, freshRequest, type Request, storeRequest } from "./request";

const AnswerRequest = graphql(
  `
    mutation AnswerRequest($input: AnswerRequestInput!) {
      answerRequest(input: $input) {
        request {
          ...CardFields
        }
      }
    }
  `,
  [CardFields],
);

export type Answer = Request["answers"][number];

export function answererOf({ answeredBy }: Answer): string {
  return (
    answeredBy.displayName ?? (answeredBy.principal.kind === "POLICY" ? "the permission policy" : "a key")
  );
}

export function approversOf({ answers }: Request): string[] {
  return answers.filter(({ decision }) => decision === "ALLOW").map(answererOf);
}

export interface AnswerProps {
  request: Request;
  onAnswer: () => void;
}

interface Answering {
  answer: (input: Omit<Schema<"AnswerRequestInput">, "requestId">) => void;
  /** The decision that is on its way. */
  sending: Schema<"Decision"> | null | undefined;
}

export function useAnswering({ request, onAnswer }: AnswerProps): Answering {
  const { id } = request;
  const { user } = useViewer();
  const change = useChange(AnswerRequest, {
    onSuccess: ({ answerRequest }) => storeRequest(answerRequest.request),
    onError: (error) => void explain(error),
  });
  const [answersBefore, setAnswersBefore] = useState(0);
  const ownAnswers = (known?: Request | null): number =>
    known?.answers.filter(({ answeredBy }) => answeredBy.actorUserId === user.id).length ?? 0;

  async function explain(error: ApiError): Promise<void> {
    const known = await freshRequest(id);
    const hasArrived = isOutage(error) && ownAnswers(known) > answersBefore;
    if (!hasArrived) showFailure(error);
  }

  return {
    sending: change.isPending ? change.variables.input.decision : null,
    answer(input) {
      if (change.isPending) return;
      onAnswer();
      setAnswersBefore(ownAnswers(request));
      change.mutate({ input: { ...input, requestId: id } });
    },
  };
}
