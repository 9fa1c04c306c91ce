import { type ExecutionResult, GraphQLError, type GraphQLFormattedError } from "graphql";
import type { Logger } from "pino";
import { answerTooLarge, isTooLarge } from "../schema/answer-size";
import { ApiError, toApiError } from "../schema/errors";

/** graphql-js quotes a variable that it refuses in full, and a password may be in it. */
export function withoutVariableValues(message: string): string {
  return message.replace(
    / got invalid value .*?( at "[\w.[\]]*")?; (?=Field|Expected|Value|Enum|\w+ cannot)/s,
    " is invalid$1: ",
  );
}

/**
 * The error as a caller may see it: with one of our codes, and nothing of an unexpected fault.
 * Whatever their types say, both executors list what is thrown outside a resolver as it is.
 */
function publicError(error: Error, log: Logger): GraphQLError {
  if (!(error instanceof GraphQLError)) return toApiError(error, log);
  const isAboutRequest = error.path === undefined && error.extensions.code === undefined;
  const refusal = isAboutRequest
    ? new ApiError("BAD_REQUEST", withoutVariableValues(error.message))
    : toApiError(error, log);
  return new GraphQLError(refusal.message, { path: error.path, extensions: refusal.extensions });
}

/** The error that says that the database or a subgraph was away. Whatever data came with it is half an answer. */
export function findOutage<Fault extends Pick<GraphQLFormattedError, "extensions">>(
  errors: readonly Fault[] = [],
): Fault | undefined {
  return errors.find(({ extensions }) => extensions?.code === "BACKEND_UNAVAILABLE");
}

export function publicResult({ data, errors }: ExecutionResult, ctx: { log: Logger }): ExecutionResult {
  if (isTooLarge(data)) return { data: null, errors: [answerTooLarge()] };
  if (errors) {
    const shown = errors.map((error) => publicError(error, ctx.log));
    const outage = findOutage(shown);
    return outage ? { data: null, errors: [outage] } : { data, errors: shown };
  }
  // Apollo's gateway can answer null with no error when a subgraph has failed.
  return data ? { data } : { data: null, errors: [subgraphUnavailable()] };
}

export function subgraphUnavailable(): ApiError {
  return new ApiError("BACKEND_UNAVAILABLE", "A part of the server cannot be reached. Try again shortly.");
}
