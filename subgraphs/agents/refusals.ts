import { ApiError } from "../../schema";

export function unsupported(message: string): ApiError {
  return new ApiError("UNSUPPORTED_CAPABILITY", message);
}

export function changedMeanwhile(what: string, details: Record<string, unknown>): ApiError {
  return new ApiError(
    "REVISION_CONFLICT",
    `${what} changed after you read it. Read it again, and retry.`,
    details,
  );
}
