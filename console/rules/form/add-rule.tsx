import { Checkbox } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { ruleAsYaml, withRule } from "../../../policy/team-rules/add-rule";
import { Choices, type ChoiceWords, type Closable, CodeBlock, FormDialog, Hint } from "../../ui";
import { type Answers, BLANK, COMMON_RULES, ruleFrom } from "./common-rules";
import { type Form, OneOf, QuestionFields, Row, SubjectFields, Words } from "./fields";

const VERDICTS: ChoiceWords<Answers["then"]> = {
  ask: { label: "Ask", description: "It waits for approval, in every mode." },
  deny: { label: "Deny", description: "It is refused, and nobody is asked." },
  allow: { label: "Allow", description: "It runs without asking. Secrets and protected paths still ask." },
};
const NOTHING_SENT = { isPending: false, error: null };

interface AddRuleProps extends Closable {
  source: string;
  onAdd: (source: string) => void;
}

/** Writes a rule into the editor's text, from where it is tried and saved like any other. */
export function AddRuleDialog({ source, onAdd, onClose }: AddRuleProps): ReactNode {
  const [given, setGiven] = useState(BLANK);
  const [isSubmitted, setSubmitted] = useState(false);
  const { neverAllows } = COMMON_RULES[given.kind];
  const answers: Answers = neverAllows && given.then === "allow" ? { ...given, then: "ask" } : given;
  const { rule, faults } = ruleFrom(answers);
  const isComplete = !Object.values(faults).some(Boolean);
  const [canAdd] = useState(() => withRule(source, rule) !== null);
  const form: Form = {
    answers,
    faults: isSubmitted ? faults : {},
    set: (edits) => setGiven((earlier) => ({ ...earlier, ...edits })),
  };

  function add(): void {
    setSubmitted(true);
    const added = isComplete && withRule(source, rule);
    if (!added) return;
    onAdd(added);
    onClose();
  }

  return (
    <FormDialog
      title="Add a rule"
      submit="Add to the file"
      size="lg"
      change={NOTHING_SENT}
      disabled={!canAdd}
      onSubmit={add}
      onClose={onClose}
    >
      {!canAdd && <Hint warning>The file cannot be read as it is. Mend its faults first.</Hint>}
      <Row>
        <OneOf
          form={form}
          name="kind"
          label="About"
          options={Object.entries(COMMON_RULES).map(([kind, { label }]) => [kind, label])}
        />
      </Row>
      <SubjectFields form={form} />
      <Choices
        label="Then"
        words={VERDICTS}
        offered={neverAllows && ["ask", "deny"]}
        value={answers.then}
        onChange={(then) => form.set({ then })}
      />
      {answers.then === "ask" && <QuestionFields form={form} />}
      <Row>
        <Words
          form={form}
          name="reason"
          label="Reason (optional)"
          description="The approver and the model are told it."
        />
      </Row>
      <Checkbox
        label="Only watch: change nothing, and count the calls that it would have changed"
        checked={answers.watch}
        onChange={(event) => form.set({ watch: event.currentTarget.checked })}
      />
      {isComplete && <CodeBlock>{ruleAsYaml(rule).trimEnd()}</CodeBlock>}
    </FormDialog>
  );
}
