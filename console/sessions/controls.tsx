import { Button } from "@mantine/core";
import { GitBranch, Pause, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import { Confirm } from "../ui/dialogs";
import { EraseButton } from "./erase";
import { hasEnded, type Session } from "./session";

const InterruptSession = graphql(`
  mutation InterruptSession($input: InterruptSessionInput!) {
    interruptSession(input: $input) {
      receiptId
    }
  }
`);

const PauseSession = graphql(`
  mutation PauseSession($input: ControlSessionInput!) {
    pauseSession(input: $input) {
      receiptId
    }
  }
`);

const ResumeSession = graphql(`
  mutation ResumeSession($input: ControlSessionInput!) {
    resumeSession(input: $input) {
      receiptId
    }
  }
`);

const CloseSession = graphql(`
  mutation CloseSession($input: ControlSessionInput!) {
    closeSession(input: $input) {
      receiptId
    }
  }
`);

const RequestPush = graphql(`
  mutation RequestPush($input: RequestPushInput!) {
    requestPush(input: $input) {
      id
    }
  }
`);

const SMALL = { variant: "default", size: "xs" };

export function Controls({ session }: { session: Session }): ReactNode {
  const [isEnding, setEnding] = useState(false);
  const interrupt = useChange(InterruptSession);
  const pause = useChange(PauseSession);
  const resume = useChange(ResumeSession);
  const push = useChange(RequestPush);
  const close = useChange(CloseSession, { inline: true, onSuccess: () => setEnding(false) });
  const { id: sessionId, currentTurnId: targetTurnId, revision: expectedRevision } = session;
  const input = { sessionId, expectedRevision };
  if (hasEnded(session))
    return session.viewerCanErase && !session.erasedAt && <EraseButton sessionId={sessionId} />;

  return (
    <>
      {targetTurnId && (
        <Button
          {...SMALL}
          loading={interrupt.isPending}
          onClick={() => interrupt.mutate({ input: { sessionId, targetTurnId } })}
        >
          Interrupt
        </Button>
      )}
      {!targetTurnId && session.checkpointRevision !== null && session.viewerCanMessage && (
        <Button
          {...SMALL}
          leftSection={<GitBranch />}
          loading={push.isPending}
          onClick={() => push.mutate({ input: { sessionId } })}
        >
          Push
        </Button>
      )}
      {session.admissionState === "PAUSED" ? (
        <Button
          {...SMALL}
          leftSection={<Play />}
          loading={resume.isPending}
          onClick={() => resume.mutate({ input })}
        >
          Resume
        </Button>
      ) : (
        <Button
          {...SMALL}
          leftSection={<Pause />}
          loading={pause.isPending}
          onClick={() => pause.mutate({ input })}
        >
          Pause
        </Button>
      )}
      <Button {...SMALL} onClick={() => setEnding(true)}>
        End
      </Button>
      {isEnding && (
        <Confirm
          title="End this session?"
          submit="End session"
          change={close}
          onSubmit={() => close.mutate({ input })}
          onClose={() => setEnding(false)}
        >
          Calls that have not started are cancelled, and the session cannot go on. Nothing that it did is
          undone, and its thread stays readable.
        </Confirm>
      )}
    </>
  );
}
