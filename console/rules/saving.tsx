import { Text } from "@mantine/core";
import { type PropsWithChildren, type ReactNode, useState } from "react";
import { graphql } from "../api/graphql";
import { type Change, useChange } from "../api/hooks";
import { Diff } from "../requests/parameters/diff";
import { type Closable, ErrorAlert, FormDialog, Hint } from "../ui";
import { IssueList, marksOf } from "./issues";
import { RulesReplay } from "./replay";
import { type Rules, useReview } from "./rules";

const SaveRules = graphql(`
  mutation SaveRules($input: SaveRulesInput!) {
    saveRules(input: $input) {
      receiptId
    }
  }
`);

export const SAVE_LABEL = "Put in force";

export function useSaveRules(onSuccess?: () => void): Change<typeof SaveRules> {
  return useChange(SaveRules, { inline: true, done: "The rules are in force", onSuccess });
}

export function RulesDiff({ title, before, after }: Record<"title" | "before" | "after", string>): ReactNode {
  const lines = (source: string): string => source && source.replace(/\r\n?/g, "\n").replace(/\n?$/, "\n");
  return <Diff path={title} before={lines(before)} after={lines(after)} />;
}

/** What is shown before any text is put in force: how it differs, and what it would have done. */
export function RulesChange({ inForce, source }: { inForce: Rules; source: string }): ReactNode {
  return (
    <>
      <RulesDiff title={`Revision ${inForce.revision + 1}`} before={inForce.source} after={source} />
      <RulesReplay source={source} />
      <Text c="dimmed">It holds from the next call, in sessions that have begun too.</Text>
    </>
  );
}

interface SaveRulesProps extends Closable, PropsWithChildren {
  title: string;
  inForce: Rules;
  source: string;
}

/** Puts in force a text that was not typed, such as an earlier revision's. */
export function SaveRulesDialog({ title, inForce, source, onClose, children }: SaveRulesProps): ReactNode {
  const [opened] = useState(inForce.revision);
  const save = useSaveRules(onClose);
  const { data, error } = useReview(source, inForce);
  const review = data?.reviewRules;
  const isSound = review?.issues.length === 0;
  return (
    <FormDialog
      {...{ title, onClose }}
      size="lg"
      submit={SAVE_LABEL}
      change={save}
      warnings={review?.loosening}
      disabled={!isSound || source === inForce.source}
      onSubmit={() => save.mutate({ input: { source, expectedRevision: inForce.revision } })}
    >
      {children}
      {inForce.revision !== opened && (
        <Hint warning>Revision {inForce.revision} has just been saved. This now replaces that.</Hint>
      )}
      <ErrorAlert error={error} />
      {review && <IssueList marks={marksOf(review)} />}
      {isSound && <RulesChange inForce={inForce} source={source} />}
    </FormDialog>
  );
}
