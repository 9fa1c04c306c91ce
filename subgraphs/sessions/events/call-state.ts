import { enumType, type ValueOf } from "../../../schema";

export const CallState = enumType("CallState", "Where a call is in its life.", {
  pending: "It waits for an answer.",
  approved: "It may start, and has not yet.",
  started: "One attempt is running it.",
  executed: "It ran.",
  failed: "It ran, and gave an error.",
  unknown: "It started, and its runner vanished. It may have run, and never runs again by itself.",
  denied: "It did not run, and never will.",
});
export type CallState = ValueOf<typeof CallState>;

export const DenialCause = enumType("DenialCause", "Why a call was denied.", {
  person: "Someone denied it.",
  expired: "It was not answered, or not started, in time.",
  policy: "A rule refused it.",
  cancelled: "It was withdrawn, or its turn or session was stopped.",
});
export type DenialCause = ValueOf<typeof DenialCause>;

/** What the model is told of a call that is `unknown`. */
export const UNKNOWN_OUTCOME =
  "This call started, and its runner vanished before it reported. It may have run: check what it did, and do not retry it blindly.";
