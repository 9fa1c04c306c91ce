import { Button, Checkbox, Text, TextInput } from "@mantine/core";
import { type ReactNode, useId, useState } from "react";
import { useUnsaved } from "../ui/leaving";
import { Safe } from "../ui/safe-text";
import { type AnswerProps, useAnswering } from "./answers";
import classes from "./card.module.css";

export function AnswerBar(props: AnswerProps): ReactNode {
  const { answerable, deniable, unanswerableReason, unanswerableMessage, autoApproveAt, rememberable } =
    props.request;
  const { answer, sending } = useAnswering(props);
  const [reason, setReason] = useState("");
  const [remember, setRemember] = useState(false);
  useUnsaved(reason.trim() !== "");
  const obstacleId = useId();
  const obstacle = <Safe>{unanswerableMessage ?? ""}</Safe>;
  const hasApproved = unanswerableReason === "ALREADY_APPROVED";

  return (
    <form
      className={classes.foot}
      onSubmit={(event) => {
        event.preventDefault();
        answer({ decision: "DENY", reason: reason.trim() || null });
      }}
    >
      {deniable && !answerable && !hasApproved && (
        <Text c="yellow" id={obstacleId}>
          {obstacle}
        </Text>
      )}
      <div className={classes.bar}>
        {deniable ? (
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
            {obstacle}
          </Text>
        )}
        <Button
          type="submit"
          variant="default"
          aria-keyshortcuts="d"
          aria-describedby={deniable ? undefined : obstacleId}
          disabled={!deniable}
          loading={sending === "DENY"}
        >
          {autoApproveAt ? "Cancel" : "Deny"}
        </Button>
        <Button
          aria-keyshortcuts="a"
          aria-describedby={answerable || hasApproved ? undefined : obstacleId}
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
