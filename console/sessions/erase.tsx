import { Button } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import { Confirm } from "../ui/dialogs";

const EraseSession = graphql(`
  mutation EraseSession($input: EraseSessionInput!) {
    eraseSession(input: $input) {
      receiptId
    }
  }
`);

export function EraseButton({ sessionId }: { sessionId: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  const erase = useChange(EraseSession, { inline: true, done: "Session erased", onSuccess: close });
  return (
    <>
      <Button variant="default" size="xs" onClick={() => setOpen(true)}>
        Erase
      </Button>
      {isOpen && (
        <Confirm
          title="Erase this session?"
          submit="Erase session"
          change={erase}
          onSubmit={() => erase.mutate({ input: { sessionId } })}
          onClose={close}
        >
          Its title, messages, inputs, results, reasons and hosted workspace go for good, with any work that
          was not pushed. The audit log keeps who allowed which tool, and that you erased it.
        </Confirm>
      )}
    </>
  );
}
