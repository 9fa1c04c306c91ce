import { graphql, type Schema } from "../api/graphql";
import { useChange } from "../api/hooks";
import { CardFields, type Request, rereadRequest, storeRequest } from "./request";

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

export function useAnswering({ request: { id }, onAnswer }: AnswerProps): Answering {
  const change = useChange(AnswerRequest, {
    onSuccess: ({ answerRequest }) => storeRequest(answerRequest.request),
  });
  return {
    sending: change.isPending ? change.variables.input.decision : null,
    answer(input) {
      if (change.isPending) return;
      onAnswer();
      change.mutate({ input: { ...input, requestId: id } }, { onError: () => rereadRequest(id) });
    },
  };
}
