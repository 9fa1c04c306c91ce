import { Refusal } from "../../schema";

export function unsupported(message: string): Refusal {
  return new Refusal("UNSUPPORTED_CAPABILITY", message);
}

export function changedMeanwhile(what: string, details: Record<string, unknown>): Refusal {
  return new Refusal(
    "REVISION_CONFLICT",
    `${what} changed after you read it. Read it again, and retry.`,
    details,
  );
}
