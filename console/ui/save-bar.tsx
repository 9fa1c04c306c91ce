import { Button, Group, Stack, Text } from "@mantine/core";
import type { UseMutationResult } from "@tanstack/react-query";
import { type PropsWithChildren, type ReactNode, useEffect, useState } from "react";
import { refresh } from "../api/cache";
import { type ApiError, issuesOf } from "../api/errors";
import { ConflictAlert, sentencesOf, type Warnings } from "./before-saving";
import { FormDialog } from "./dialogs";
import type { Draft } from "./draft";
import classes from "./forms.module.css";
import { useUnsaved } from "./leaving";
import { ErrorAlert } from "./states";

/** By then the dialog has gone, and has given the focus back. */
const FOCUS_MS = 100;

interface SaveBarProps<Result, Variables> extends PropsWithChildren {
  draft: Omit<Draft<object>, "set" | "changes">;
  /** A `useChange(…, { inline: true })`, and what to send it. */
  change: UseMutationResult<Result, ApiError, Variables>;
  variables: NoInfer<Variables>;
  /** Those of the dialog that confirms the save. */
  title: string;
  submit: string;
  warnings: Warnings;
  /** The fields that show their own faults, through `fieldError`. */
  fields?: string[];
  /** By default, while nothing is edited. */
  disabled?: boolean;
}

/** Ends a long form, and saves it. With warnings, or children such as a replay, a dialog shows them first. */
export function SaveBar<Result, Variables>(props: SaveBarProps<Result, Variables>): ReactNode {
  const {
    draft,
    change,
    variables,
    title,
    submit,
    warnings,
    fields = [],
    disabled = !draft.dirty,
    children,
  } = props;
  const [isReviewing, setReviewing] = useState(false);
  const hasConflict = draft.conflicts.length > 0 && !change.isPending;
  useUnsaved(draft.dirty);
  // The page may have been open for long, and the warnings rest on what is saved now.
  useEffect(() => {
    if (draft.dirty) void refresh();
  }, [draft.dirty]);
  // The fields that their change or a fault is about lie behind the dialog.
  if (isReviewing && hasConflict) setReviewing(false);

  function save(): void {
    change.mutate(variables, {
      onSuccess() {
        draft.discard();
        setReviewing(false);
      },
      onError(error) {
        if (!issuesOf(error).some(({ field }) => fields.includes(field))) return;
        setReviewing(false);
        setTimeout(() => document.querySelector<HTMLElement>("main [aria-invalid=true]")?.focus(), FOCUS_MS);
      },
    });
  }

  function begin(): void {
    if (!children && sentencesOf(warnings).length === 0) return save();
    change.reset();
    setReviewing(true);
  }

  return (
    <Stack gap="xs" className={classes.saveBar} data-dirty={draft.dirty || undefined}>
      {hasConflict && <ConflictAlert draft={draft} onMerge={change.reset} />}
      {!isReviewing && !hasConflict && <ErrorAlert error={change.error} fields={fields} />}
      <Group gap="xs" justify="flex-end">
        {draft.dirty && (
          <>
            <Text c="dimmed" flex={1}>
              Not saved yet
            </Text>
            <Button variant="default" onClick={draft.discard}>
              Discard
            </Button>
          </>
        )}
        <Button disabled={disabled || hasConflict} loading={change.isPending && !isReviewing} onClick={begin}>
          {children ? "Review and save" : "Save"}
        </Button>
      </Group>
      {isReviewing && (
        <FormDialog
          {...{ title, submit, warnings, change }}
          size="lg"
          onSubmit={save}
          onClose={() => setReviewing(false)}
        >
          {children}
        </FormDialog>
      )}
    </Stack>
  );
}
