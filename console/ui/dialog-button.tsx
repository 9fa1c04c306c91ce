import { Button, type ButtonProps, Group, Modal, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { PropsWithChildren, ReactNode } from "react";
import { CopyBlock } from "./code-block";

export type Dialog = (close: () => void) => ReactNode;

export interface Closable {
  onClose: () => void;
}

/** A button and the dialog that it opens. */
export function DialogButton({
  dialog,
  ...props
}: ButtonProps & { dialog: Dialog; "aria-label"?: string }): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button {...props} onClick={open} />
      {opened && dialog(close)}
    </>
  );
}

interface ShownOnceProps extends Closable, PropsWithChildren {
  title: string;
  /** Completes "Copy …". */
  label: string;
  /** Null when the change was repeated after a lost reply. */
  secret: string | null;
}

/** A secret that the server will not give again, so only its button closes the dialog. */
export function ShownOnce({ title, label, secret, onClose, children }: ShownOnceProps): ReactNode {
  if (secret === null) {
    return (
      <Modal opened onClose={onClose} title="It was made, but its reply was lost">
        <Stack gap="md" align="flex-end">
          <Text>
            Only that reply held {label}, which cannot be shown again. Revoke or remove this one, and make
            another.
          </Text>
          <Button onClick={onClose}>Done</Button>
        </Stack>
      </Modal>
    );
  }
  return (
    <Modal opened onClose={onClose} title={title} closeOnClickOutside={false} closeOnEscape={false}>
      <Stack gap="md">
        <Text>{children}</Text>
        <CopyBlock value={secret} label={label} />
        <Group justify="space-between">
          <Text c="dimmed">Copy it now. It is not shown again.</Text>
          <Button onClick={onClose}>Done</Button>
        </Group>
      </Stack>
    </Modal>
  );
}
