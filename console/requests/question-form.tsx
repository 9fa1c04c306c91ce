import { Button, Checkbox, Radio, Stack, Text, TextInput } from "@mantine/core";
import { type ReactNode, useId, useState } from "react";
import { useUnsaved } from "../ui/leaving";
import { Prose, Safe } from "../ui/safe-text";
import { type AnswerProps, useAnswering } from "./answers";
import classes from "./card.module.css";
import type { Request } from "./request";

type Question = NonNullable<Request["questions"]>[number];

interface Draft {
  selected: string[];
  text: string;
}

const BLANK: Draft = { selected: [], text: "" };

interface PartProps {
  question: Question;
  draft: Draft;
  disabled: boolean;
  onChange: (draft: Draft) => void;
}

/** Where only one answer fits, choosing an option and typing one's own replace each other. */
function QuestionPart({
  question: { prompt, options, multiSelect },
  draft,
  disabled,
  onChange,
}: PartProps): ReactNode {
  const name = useId();
  const Choice = multiSelect ? Checkbox : Radio;

  function choose(id: string, checked: boolean): void {
    const others = draft.selected.filter((other) => other !== id);
    onChange(
      multiSelect ? { ...draft, selected: checked ? [...others, id] : others } : { ...BLANK, selected: [id] },
    );
  }

  return (
    <fieldset className={classes.question}>
      <legend>
        <Prose>{prompt}</Prose>
      </legend>
      <Stack gap="sm">
        {options.map(({ optionId, label, description }) => (
          <Choice
            key={optionId}
            name={name}
            label={<Safe>{label}</Safe>}
            description={description && <Prose>{description}</Prose>}
            disabled={disabled}
            checked={draft.selected.includes(optionId)}
            onChange={(event) => choose(optionId, event.currentTarget.checked)}
          />
        ))}
        <TextInput
          aria-label="Your own answer"
          aria-keyshortcuts="r"
          placeholder="Your own answer"
          autoComplete="off"
          disabled={disabled}
          value={draft.text}
          onChange={(event) =>
            onChange({ ...(multiSelect ? draft : BLANK), text: event.currentTarget.value })
          }
        />
      </Stack>
    </fieldset>
  );
}

export function QuestionForm({ questions, ...props }: AnswerProps & { questions: Question[] }): ReactNode {
  const { answerable, unanswerableMessage } = props.request;
  const { answer, sending } = useAnswering(props);
  const [drafts, setDrafts] = useState<Record<string, Draft>>({});
  const answers = questions.map(({ questionId }) => {
    const { selected, text } = drafts[questionId] ?? BLANK;
    return { questionId, selectedOptionIds: selected, freeText: text.trim() || null };
  });
  useUnsaved(answers.some(({ freeText }) => freeText));
  const isComplete = answers.every(
    ({ selectedOptionIds, freeText }) => selectedOptionIds.length > 0 || freeText,
  );

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        answer({ decision: "ALLOW", answers });
      }}
    >
      <Stack gap="lg" className={classes.questions}>
        {questions.map((question) => (
          <QuestionPart
            key={question.questionId}
            question={question}
            draft={drafts[question.questionId] ?? BLANK}
            disabled={!answerable}
            onChange={(draft) => setDrafts({ ...drafts, [question.questionId]: draft })}
          />
        ))}
      </Stack>
      <div className={classes.foot}>
        <div className={classes.bar}>
          <Text c="dimmed">{unanswerableMessage}</Text>
          <Button
            variant="default"
            aria-keyshortcuts="d"
            disabled={!answerable}
            loading={sending === "DENY"}
            onClick={() => answer({ decision: "DENY" })}
          >
            Decline
          </Button>
          <Button
            type="submit"
            aria-keyshortcuts="a"
            disabled={!answerable || !isComplete}
            loading={sending === "ALLOW"}
          >
            Send answer
          </Button>
        </div>
      </div>
    </form>
  );
}
