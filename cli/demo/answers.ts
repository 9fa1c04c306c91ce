import { createInterface } from "node:readline";
import type { Step } from "./scenes";
import { dim, prompt, say, styled } from "./screen";

export interface Answer {
  action: "allow" | "deny";
  reason?: string;
}

export type Answerer = (step: Step) => Promise<Answer>;

const QUESTION = `${styled("bold", "Allow it?")} ${dim("[y, or n and any reason]")} `;
const TYPED = /^(?:(y|yes)|(?:n|no)(?:[\s,.:;]+(.*))?)$/is;

export const answerForYou: Answerer = async ({ objection }) => {
  say(QUESTION + (objection ? `n ${objection}` : "y") + dim("  (--yes)"));
  return objection ? { action: "deny", reason: objection } : { action: "allow" };
};

/** Reads answers from standard input, which may be a pipe that holds them all. Silence is a denial. */
export function askYou(): Answerer {
  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  return async () => {
    for (;;) {
      prompt(QUESTION);
      const next = await lines.next();
      if (next.done) {
        console.log(dim("(the input has ended)"));
        return { action: "deny", reason: "No answer was given." };
      }
      if (!process.stdin.isTTY) console.log(next.value);
      const typed = TYPED.exec(next.value.trim());
      if (typed) return typed[1] ? { action: "allow" } : { action: "deny", reason: typed[2] };
      say(dim("Type y to allow it, or n to deny it. A reason can follow: n not today"));
    }
  };
}
