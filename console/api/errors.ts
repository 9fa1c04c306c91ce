import { visible } from "../../policy/visible";
import { capitalized, fieldInWords } from "../ui/words";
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

/** The server said neither yes nor no, so a change may have been made, and a read is worth another try. */
export function isOutage({ code }: ApiError): boolean {
  return code === "BACKEND_UNAVAILABLE" || code === "INTERNAL_ERROR" || code === "RATE_LIMITED";
}

export interface Issue {
  /** The last name in its path, as the input spells it. */
  field: string;
  /** Its place in that field's list. */
  index?: number;
  message: string;
}

/** The faults that the server found in an input. */
export function issuesOf(error: ApiError | null): Issue[] {
  const issues = (error?.details.issues ?? []) as { path: string; message: string }[];
  return issues.map(({ path, message }) => {
    const [, name = "", index] = /([^.]*?)(?:\.(\d+))?$/.exec(path)!;
    const field = name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
    return { field, index: index ? Number(index) : undefined, message };
  });
}

function sentence(subject: string, message: string): string {
  return capitalized(`${subject} ${message}`.trim()).replace(/[^.]$/, "$&.");
}

/** What the server said of one field of an input, to show under it. For a list, it names the item at fault. */
export function fieldError(
  error: ApiError | null,
  field: string,
  items?: string[] | null,
): string | undefined {
  const issue = issuesOf(error).find((each) => each.field === field);
  const item = items?.[issue?.index ?? -1];
  return issue && sentence(item ? `“${visible(item)}”` : "", issue.message);
}

/** The server's message, with words in the place of an input's paths. */
export function inPlainWords(error: ApiError): string {
  const sentences = issuesOf(error).map(({ field, index, message }) => {
    const name = field && `“${fieldInWords(field)}”`;
    return sentence(index === undefined ? name : `item ${index + 1} of ${name}`, message);
  });
  return sentences.join(" ") || error.message;
}
