import type { Schema } from "./graphql";

export interface WireError {
  message: string;
  extensions?: Record<string, unknown>;
}

/** A refusal by the server, or BACKEND_UNAVAILABLE when no answer came. `details` are spelled as on /v1. */
export class ApiError extends Error {
  readonly code: Schema<"ErrorCode">;
  readonly details: Record<string, unknown>;

  constructor({ message, extensions = {} }: WireError) {
    super(message);
    this.code = (extensions.code ?? "INTERNAL_ERROR") as Schema<"ErrorCode">;
    this.details = (extensions.details ?? {}) as Record<string, unknown>;
  }
}

export function unreachable(): ApiError {
  return new ApiError({
    message: "The server cannot be reached. Check your connection and try again.",
    extensions: { code: "BACKEND_UNAVAILABLE" },
  });
}

export interface Issue {
  field: string;
  message: string;
}

/** The faults that the server found in an input, each under the last name in its path. */
export function issuesOf(error: ApiError | null): Issue[] {
  const issues = (error?.details.issues ?? []) as { path: string; message: string }[];
  return issues.map(({ path, message }) => ({
    field: (path.split(".").findLast((part) => !/^\d+$/.test(part)) ?? "").replace(
      /_(\w)/g,
      (_, letter: string) => letter.toUpperCase(),
    ),
    message: message.charAt(0).toUpperCase() + message.slice(1),
  }));
}

/** What the server said of one field of an input, to show under that field. */
export function fieldError(error: ApiError | null, field: string): string | undefined {
  return issuesOf(error).find((issue) => issue.field === field)?.message;
}
