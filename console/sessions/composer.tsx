import { ActionIcon, Text, Textarea } from "@mantine/core";
import { ArrowUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { isOutage } from "../api/errors";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import { useUnsaved } from "../ui/leaving";
import { Safe } from "../ui/safe-text";
import { hasEnded, type Session } from "./session";
import classes from "./sessions.module.css";

const SendMessage = graphql(`
  mutation SendMessage($input: SendMessageInput!) {
    sendMessage(input: $input) {
      turnId
    }
  }
`);

function whyNoMessage(session: Session): string | null {
  const { agent, admissionState, kind, viewerCanMessage } = session;
  if (hasEnded(session)) return "This session has ended.";
  if (agent?.haltedAt) return `Its agent is halted, so no call starts. ${agent.haltReason ?? ""}`;
  if (admissionState === "PAUSED")
    return "Paused: no call starts until you resume. Requests can still be answered.";
  if (kind === "ATTACHED") return "This agent runs on someone's own machine, and takes its messages there.";
  return viewerCanMessage ? null : "You can follow this session, but not send it messages.";
}

export function Composer({ session }: { session: Session }): ReactNode {
  const [message, setMessage] = useState("");
  const send = useChange(SendMessage);
  const obstacle = whyNoMessage(session);
  const unanswered = send.isError && isOutage(send.error) ? send.variables.input.message : null;
  useUnsaved(Boolean(message.trim()));

  // Text that is typed meanwhile waits in the field. A second try sends only what failed, and so under its key.
  function submit(): void {
    const sent = unanswered && message.startsWith(unanswered) ? unanswered : message;
    if (!sent.trim() || send.isPending) return;
    send.mutate(
      { input: { sessionId: session.id, message: sent } },
      {
        onSuccess: () =>
          setMessage((typed) => (typed.startsWith(sent) ? typed.slice(sent.length).trimStart() : typed)),
      },
    );
  }

  return (
    <div className={classes.composer}>
      {obstacle ? (
        <Text c="dimmed" ta="center" py={6}>
          <Safe>{obstacle}</Safe>
        </Text>
      ) : (
        <Textarea
          aria-label="Message"
          placeholder="Send a message"
          radius="lg"
          size="md"
          autosize
          maxRows={8}
          classNames={{ input: classes.draft }}
          value={message}
          onChange={(event) => setMessage(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            submit();
          }}
          rightSection={
            <ActionIcon
              radius="xl"
              aria-label="Send"
              disabled={!message.trim()}
              loading={send.isPending}
              onClick={submit}
            >
              <ArrowUp />
            </ActionIcon>
          }
        />
      )}
    </div>
  );
}
