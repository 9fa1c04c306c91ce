// An approval of one 64-bit id must not cover its neighbours, so a number that would be rounded is refused.
import { type DocumentNode, visit } from "graphql";
import { inexactNumbers, isInexact } from "../policy/numbers";
import { ApiError } from "../schema/errors";

export const INEXACT_NUMBER = "has more digits than can be kept exactly. Send it as a string.";

const refusal = (number: string): ApiError =>
  new ApiError("BAD_REQUEST", `${number} ${INEXACT_NUMBER}`, { reason_code: "inexact_number" });

export function hasInexactNumber(json: string): boolean {
  return !inexactNumbers(json).next().done;
}

/** The error names the number's key and not its digits, which may be a secret. */
export function refuseInexactJson(json: string): void {
  for (const { index } of inexactNumbers(json)) {
    const key = /"[\w.-]{1,64}"(?=\s*:[^":]*$)/.exec(json.slice(Math.max(0, index - 200), index));
    throw refusal(key ? `A number in ${key[0]}` : `The number at position ${index}`);
  }
}

export function refuseInexactLiterals(document: DocumentNode): void {
  const check = ({ value }: { value: string }): void => {
    if (isInexact(value)) throw refusal("A number in the query");
  };
  visit(document, { IntValue: check, FloatValue: check });
}
