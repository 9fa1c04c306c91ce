import { z } from "zod";
import type { QuestionAnswer } from "../../client/gate";
import { defineTool, failure, success } from "./tool";

const question = z.object({
  question: z.string(),
  header: z.string().optional().describe("A label of a word or two"),
  options: z.array(z.object({ label: z.string(), description: z.string().optional() })).default([]),
  multiSelect: z.boolean().optional(),
});

export const askUserQuestion = defineTool({
  name: "AskUserQuestion",
  description:
    "Asks the user questions and waits for the answers. They can choose options or write their own text.",
  input: z.object({ questions: z.array(question).min(1) }),
  usesWorkspace: false,
  run: (_input, { answer: { answers } }) =>
    answers
      ? success(`The user answered:\n${answers.map(describe).join("\n")}`)
      : failure("No one answered."),
});

function describe({ question, selected, free_text }: QuestionAnswer): string {
  return `"${question}"="${[...selected, free_text].filter(Boolean).join(", ")}"`;
}
