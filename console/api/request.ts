import { print } from "@0no-co/graphql.web";
import { learnServerTime } from "./clock";
import { ApiError, unreachable, type WireError } from "./errors";
import type { Operation } from "./graphql";

const TIMEOUT_MS = 60_000;

interface Answer<Result> {
  data?: Result | null;
  errors?: WireError[];
}

/** Runs a query or mutation as the person who is logged in. Any error in the answer is thrown. */
export async function request<Result, Variables>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
): Promise<Result> {
  const { data, errors }: Answer<Result> = await fetch("/graphql", {
    method: "POST",
    headers: { "content-type": "application/json", "x-requested-with": "countersign-console" },
    body: JSON.stringify({ query: print(operation), variables }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
    .then((response) => {
      learnServerTime(response);
      return response.json();
    })
    .catch(() => ({}));
  if (errors?.[0]) throw new ApiError(errors[0]);
  if (!data) throw unreachable();
  return data;
}
