// AskUserQuestion's input as a request shows it, and a person's answers as the agent gets them.
import { z } from "zod";
import { Field, ID, InputType, invalid, ObjectType, OPTIONAL } from "../../../schema";

@ObjectType("One choice that a question offers.")
class QuestionOption {
  @Field(() => ID, "Its id, by position.") optionId!: string;
  @Field(() => String, "Its name.") label!: string;
  @Field(() => String, "What choosing it means.", OPTIONAL) description?: string | null;
}

@ObjectType("One question from an agent.")
export class Question {
  @Field(() => ID, "Its id, by position.") questionId!: string;
  @Field(() => String, "Its text.") prompt!: string;
  @Field(() => String, "A short name for it.", OPTIONAL) header?: string | null;
  @Field(() => [QuestionOption], "Its choices.") options!: QuestionOption[];
  @Field(() => Boolean, "Whether several may be chosen.") multiSelect!: boolean;
}

@ObjectType("What a person answered to one of an agent's questions.")
export class QuestionAnswer {
  @Field(() => String, "The question's text.")
  question!: string;

  @Field(() => [String], "The labels of the options that they chose.")
  selected!: string[];

  @Field(() => String, "What they wrote.", OPTIONAL)
  freeText!: string | null;
}

@InputType("The answer to one question: options, text, or both.")
export class QuestionAnswerInput {
  @Field(() => ID, "The question.") questionId!: string;
  @Field(() => [ID], "The options that are chosen.", OPTIONAL) selectedOptionIds?: string[] | null;
  @Field(() => String, "An answer in one's own words.", OPTIONAL) freeText?: string | null;
}

const asked = z.object({
  questions: z
    .array(
      z.object({
        question: z.string().min(1),
        header: z.string().nullish(),
        options: z
          .array(z.object({ label: z.string(), description: z.string().nullish() }))
          .max(20)
          .default([]),
        multiSelect: z.boolean().default(false),
      }),
    )
    .min(1)
    .max(20),
});

/** Why the input is no question, if it is not. */
export function questionFault(input: object): string | null {
  const [issue] = asked.safeParse(input).error?.issues ?? [];
  return issue ? `The question cannot be shown: ${issue.path.join(".")}: ${issue.message}.` : null;
}

export function questionsOf(input: object): Question[] {
  return (asked.safeParse(input).data?.questions ?? []).map(({ question, options, ...rest }, place) => ({
    ...rest,
    questionId: `q${place}`,
    prompt: question,
    options: options.map((option, optionPlace) => ({ ...option, optionId: `q${place}o${optionPlace}` })),
  }));
}

function refuse(message: string): never {
  throw invalid({ path: "answers", message });
}

function readAnswer(
  { questionId, prompt, options, multiSelect }: Question,
  given: QuestionAnswerInput[],
): QuestionAnswer {
  const [answer, ...more] = given.filter((candidate) => candidate.questionId === questionId);
  if (!answer || more.length > 0) refuse(`must answer ${questionId} exactly once`);
  const selected = [...new Set(answer.selectedOptionIds)].map(
    (id) =>
      options.find(({ optionId }) => optionId === id)?.label ??
      refuse(`${id} is not an option of ${questionId}`),
  );
  const freeText = answer.freeText?.trim() || null;
  if (selected.length > 1 && !multiSelect) refuse(`${questionId} takes one option`);
  if (selected.length === 0 && freeText === null) refuse(`${questionId} needs an option or some text`);
  return { question: prompt, selected, freeText };
}

export function readAnswers(input: object, given: QuestionAnswerInput[]): QuestionAnswer[] {
  const questions = questionsOf(input);
  const stray = given.find((answer) => !questions.some(({ questionId }) => questionId === answer.questionId));
  if (stray) refuse(`${stray.questionId} is not a question of this request`);
  return questions.map((question) => readAnswer(question, given));
}
