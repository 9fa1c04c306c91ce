import { Button, Checkbox, Text, TextInput } from "@mantine/core";
import { type ReactNode, useId, useState } from "react";
import { useUnsaved } from "../ui/leaving";
import { type AnswerProps, useAnswering } from "./answers";
import classes from "./card.module.css";

export function AnswerBar(props: AnswerProps): ReactNode {
  const { answerable, unanswerableReason, unanswerableMessage, autoApproveAt, rememberable } = props.request;
  const { answer, sending } = useAnswering(props);
  const [reason, setReason] = useState("");
  const [remember, setRemember] = useState(false);
  useUnsaved(reason.trim() !== "");
  const obstacleId = useId();
  const hasApproved = unanswerableReason === "ALREADY_APPROVED";
  const isSuperseded = unanswerableReason === "SUPERSEDED";
  const mayDeny = answerable || hasApproved || isSuperseded;

  return (
    <form
      className={classes.foot}
      onSubmit={(event) => {
        event.preventDefault();
        answer({ decision: "DENY", reason: reason.trim() || null });
      }}
    >
      {isSuperseded && <Text c="yellow">{unanswerableMessage}</Text>}
      <div className={classes.bar}>
        {mayDeny ? (
          <TextInput
            aria-label="Reason for denying"
            aria-keyshortcuts="r"
            placeholder="Reason, if you deny (optional)"
            autoComplete="off"
            value={reason}
            onChange={(event) => setReason(event.currentTarget.value)}
          />
        ) : (
          <Text c="dimmed" id={obstacleId}>
            {unanswerableMessage}
          </Text>
        )}
        <Button
          type="submit"
          variant="default"
          aria-keyshortcuts="d"
          aria-describedby={mayDeny ? undefined : obstacleId}
          disabled={!mayDeny}
          loading={sending === "DENY"}
        >
          {autoApproveAt ? "Cancel" : "Deny"}
        </Button>
        <Button
          aria-keyshortcuts="a"
          aria-describedby={mayDeny ? undefined : obstacleId}
          disabled={!answerable}
          loading={sending === "ALLOW"}
          onClick={() => answer({ decision: "ALLOW", remember })}
        >
          {hasApproved ? "You approved" : autoApproveAt ? "Approve Now" : "Allow"}
        </Button>
      </div>
      {rememberable && answerable && (
        <Checkbox
          size="xs"
          label="Remember my approval for this session"
          checked={remember}
          onChange={(event) => setRemember(event.currentTarget.checked)}
        />
      )}
    </form>
  );
}
