import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { type PropsWithChildren, type ReactNode, useEffect, useState } from "react";
import type { ApiError } from "../api/errors";
import { ConflictAlert, WarningList, type Warnings } from "./before-saving";
import type { Draft } from "./draft";
import { useUnsaved } from "./leaving";
import { ErrorAlert } from "./states";

interface DialogProps extends PropsWithChildren {
  title: string;
  /** The button's label, which names the consequence. */
  submit: string;
  onSubmit: () => void;
  onClose: () => void;
  /** A `useChange(…, { inline: true })`, whose progress and refusal the dialog shows. */
  change: { isPending: boolean; error: ApiError | null; reset?: () => void };
  /** For a form that edits what someone else may change meanwhile. */
  draft?: Pick<Draft<object>, "conflicts" | "merge">;
  warnings?: Warnings;
  /** The fields that show their own faults, through `fieldError`. */
  fields?: string[];
  disabled?: boolean;
  danger?: boolean;
  size?: "md" | "lg" | "xl";
}

/** Mantine gives the focus back when a dialog closes, but not when it unmounts. */
function useFocusReturn(): void {
  const [opener] = useState(() => document.activeElement);
  useEffect(() => () => (opener as HTMLElement | null)?.focus({ preventScroll: true }), [opener]);
}

/** A form in a dialog. It is open while it is mounted, so its state starts afresh each time. */
export function FormDialog(props: DialogProps): ReactNode {
  const {
    title,
    submit,
    onSubmit,
    onClose,
    change,
    draft,
    warnings,
    fields,
    disabled,
    danger,
    size,
    children,
  } = props;
  const [isEdited, setEdited] = useState(false);
  const hasConflict = draft && draft.conflicts.length > 0 && !change.isPending;
  useUnsaved(isEdited);
  useFocusReturn();
  return (
    <Modal opened onClose={onClose} title={title} size={size} closeOnClickOutside={false}>
      <form
        onChange={() => setEdited(true)}
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          onSubmit();
        }}
      >
        <Stack gap="md">
          {children}
          {hasConflict ? (
            <ConflictAlert draft={draft} onMerge={change.reset} />
          ) : (
            <>
              <WarningList warnings={warnings} />
              <ErrorAlert error={change.error} fields={fields} />
            </>
          )}
          <Group justify="flex-end" gap="xs" mt={4}>
            <Button variant="default" onClick={onClose}>
              Cancel
            </Button>
            <Button
              type="submit"
              color={danger ? "red" : undefined}
              loading={change.isPending}
              disabled={disabled || hasConflict}
            >
              {submit}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

/** Asks before something that cannot be undone. The children say what will happen. */
export function Confirm({ children, ...props }: DialogProps): ReactNode {
  return (
    <FormDialog danger {...props}>
      <Text component="div">{children}</Text>
    </FormDialog>
  );
}
