import { ApiError } from "./errors";

export const MAX_ANSWER_BYTES = 64 * 1024 * 1024;

export function answerTooLarge(): ApiError {
  return new ApiError(
    "BAD_REQUEST",
    `The answer would be larger than ${MAX_ANSWER_BYTES / 1024 / 1024} MiB. Ask for a smaller page, or for fewer fields.`,
    { reason_code: "answer_limit" },
  );
}

/** A value and its punctuation take about this much of JSON, beside their text. */
const BYTES_PER_VALUE = 4;

/** Estimates without writing it out: aliases repeat one value, which takes no memory until then. */
export function isTooLarge(answer: unknown): boolean {
  const unvisited = [answer];
  let bytes = 0;
  while (unvisited.length > 0 && bytes <= MAX_ANSWER_BYTES) {
    const value = unvisited.pop();
    bytes += BYTES_PER_VALUE;
    if (typeof value === "string") bytes += value.length;
    else if (Array.isArray(value)) for (const item of value) unvisited.push(item);
    else if (typeof value === "object") {
      for (const key in value) {
        bytes += key.length + BYTES_PER_VALUE;
        unvisited.push(value[key as never]);
      }
    }
  }
  return bytes > MAX_ANSWER_BYTES;
}
