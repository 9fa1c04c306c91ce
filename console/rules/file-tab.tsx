import { Card, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { Plus, Scale } from "lucide-react";
import { type ReactNode, useMemo, useRef } from "react";
import { count, DialogButton, Empty, ErrorAlert, ListHeading, SaveBar } from "../ui";
import { CodeEditor, type EditorHandle } from "./code-editor";
import { AddRuleDialog } from "./form/add-rule";
import { IssueList, marksOf } from "./issues";
import { type Review, type Rules, useReview } from "./rules";
import { RulesChange, RulesDiff, SAVE_LABEL, useSaveRules } from "./saving";
import { TryCall } from "./try-call";
import { editable, useRulesDraft } from "./use-rules-draft";

const LABEL = "Rules file";
const PAUSE_MS = 300;

function describe(review: Review | undefined): string {
  if (!review) return "Checking…";
  return review.issues.length > 0
    ? `${count(review.issues.length, "fault")} to mend before it can be saved.`
    : `${count(review.rules.length, "rule")}, with no fault or failing test.`;
}

function titleOf({ revision }: Rules): string {
  return revision > 0 ? `Revision ${revision}` : "No rules yet";
}

export function RulesEditor({ inForce }: { inForce: Rules }): ReactNode {
  const draft = useRulesDraft(inForce);
  const { source } = draft.values;
  const editor = useRef<EditorHandle>(null);
  const save = useSaveRules();
  const [paused] = useDebouncedValue(source, PAUSE_MS);
  const { data, error } = useReview(paused, inForce);
  const review = paused === source ? data?.reviewRules : undefined;
  const marks = useMemo(() => review && marksOf(review), [review]);
  const setSource = (text: string): void => draft.set({ source: text });
  return (
    <>
      <ListHeading
        title={titleOf(inForce)}
        description="Every rule is tried, and the strictest wins: deny, then ask, then allow."
      >
        <DialogButton
          variant="default"
          leftSection={<Plus />}
          dialog={(close) => <AddRuleDialog source={source} onAdd={setSource} onClose={close} />}
        >
          Add a rule
        </DialogButton>
      </ListHeading>
      <Stack gap="xs">
        <CodeEditor ref={editor} label={LABEL} value={source} onChange={setSource} marks={marks} />
        <ErrorAlert error={error} />
        <Text role="status" c="dimmed">
          {describe(review)}
        </Text>
        <IssueList marks={marks ?? []} onPick={(line) => editor.current?.goToLine(line)} />
      </Stack>
      {draft.conflicts.length > 0 && (
        <RulesDiff title="Their change" before={draft.base} after={inForce.source} />
      )}
      <TryCall source={paused} />
      <SaveBar
        draft={draft}
        change={save}
        variables={{ input: { source, expectedRevision: inForce.revision } }}
        title="Put these rules in force?"
        submit={SAVE_LABEL}
        warnings={review?.loosening ?? []}
        disabled={!draft.dirty || review?.issues.length !== 0}
      >
        <RulesChange inForce={inForce} source={source} />
      </SaveBar>
    </>
  );
}

export function RulesReader({ inForce }: { inForce: Rules }): ReactNode {
  if (inForce.revision === 0) {
    return (
      <Card>
        <Empty icon={Scale} title={titleOf(inForce)}>
          Until an owner or admin adds some, each call gets the built-in verdict.
        </Empty>
      </Card>
    );
  }
  return (
    <>
      <ListHeading title={titleOf(inForce)} />
      <CodeEditor label={LABEL} value={editable(inForce.source)} />
    </>
  );
}
