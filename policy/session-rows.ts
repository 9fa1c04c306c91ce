// The rows that rest on what only the server knows of a session. They follow every other denial.
import type { InspectedCall } from "./call";
import { decision, type Row } from "./decision";
import type { Decision, Rules } from "./types";

export const SESSION_ROWS: Row[] = [interruptedTurn, faultyInput, relayedQuestion];

function interruptedTurn(_call: InspectedCall, { interrupted }: Rules): Decision | null {
  return interrupted ? decision("deny", "interrupted", "The turn was interrupted.") : null;
}

function faultyInput(_call: InspectedCall, { inputFault }: Rules): Decision | null {
  return inputFault ? decision("deny", inputFault.rule, inputFault.reason) : null;
}

/** It is a request whether or not its tool would have asked. */
function relayedQuestion({ kind }: InspectedCall, { relaysQuestions }: Rules): Decision | null {
  return kind === "question" && relaysQuestions
    ? decision("ask", "question", "The agent has a question.")
    : null;
}
