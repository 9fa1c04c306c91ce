import { ActionIcon, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import type { Closable } from "../ui/dialog-button";
import { FormDialog } from "../ui/dialogs";
import { useFields } from "../ui/fields";
import type { Session } from "./session";

const Rename = graphql(`
  mutation RenameSession($input: RenameSessionInput!) {
    renameSession(input: $input) {
      receiptId
    }
  }
`);

function RenameDialog({ session, onClose }: { session: Session } & Closable): ReactNode {
  const rename = useChange(Rename, { inline: true, onSuccess: onClose });
  const { values, names, field } = useFields({ title: session.title }, rename.error);
  return (
    <FormDialog
      title="Rename this session"
      submit="Rename"
      change={rename}
      fields={names}
      onSubmit={() => rename.mutate({ input: { sessionId: session.id, ...values } })}
      onClose={onClose}
    >
      <TextInput label="Title" data-autofocus required {...field("title")} />
    </FormDialog>
  );
}

export function RenameButton({ session }: { session: Session }): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      <ActionIcon variant="subtle" color="gray" aria-label="Rename this session" onClick={open}>
        <Pencil />
      </ActionIcon>
      {isOpen && <RenameDialog session={session} onClose={close} />}
    </>
  );
}
