import type { ReactNode } from "react";
import { graphql, type ResultOf, type Schema } from "../api/graphql";
import { useChange, useGraph } from "../api/hooks";
import { Replay } from "../replay/replay";
import { useViewer } from "../shell/viewer";
import {
  Choices,
  type ChoiceWords,
  type Closable,
  DialogButton,
  Facts,
  FormDialog,
  Hint,
  Loaded,
  SaveBar,
  Section,
  useDraft,
} from "../ui";
import { DurationInput, durationInWords, isDuration } from "./duration-input";

const PolicyQuery = graphql(`
  query PermissionPolicy {
    workspace {
      writes
      countdownSeconds
      requestTtlSeconds
    }
  }
`);

const SetPolicy = graphql(`
  mutation SetPermissionPolicy($input: SetPermissionPolicyInput!) {
    setPermissionPolicy(input: $input) {
      receiptId
    }
  }
`);

type Policy = ResultOf<typeof PolicyQuery>["workspace"];

const WRITES: ChoiceWords<Schema<"WritePolicy">> = {
  ASK: { label: "Ask", description: "It waits for a person, wherever the rules ask." },
  AUTO_APPROVE: {
    label: "Auto-approve",
    description:
      "A declared write goes ahead after a countdown, unless someone cancels it. Every other request waits for a person.",
  },
  READ_ONLY: { label: "Read only", description: "It is denied, and nobody is asked." },
};

function Review({ changes, onClose }: { changes: Partial<Policy> } & Closable): ReactNode {
  const workspaceId = useViewer().workspace.id;
  const { writes, countdownSeconds, requestTtlSeconds } = changes;
  const save = useChange(SetPolicy, { inline: true, done: "Permission policy saved", onSuccess: onClose });
  return (
    <FormDialog
      title="Save this policy?"
      submit="Save policy"
      size="lg"
      change={save}
      onSubmit={() => save.mutate({ input: { workspaceId, ...changes } })}
      onClose={onClose}
    >
      <Facts
        facts={{
          Writes: writes && WRITES[writes].label,
          Countdown: countdownSeconds && durationInWords(countdownSeconds),
          "Requests expire after": requestTtlSeconds && durationInWords(requestTtlSeconds),
        }}
      />
      {writes === "AUTO_APPROVE" && (
        <Hint>
          A declared write still counts as asking below, since it shows a request. It no longer needs an
          answer.
        </Hint>
      )}
      {writes && <Replay changes={{ writes }} />}
    </FormDialog>
  );
}

function Form({ saved, editable }: { saved: Policy; editable: boolean }): ReactNode {
  const draft = useDraft(saved);
  const { writes, countdownSeconds, requestTtlSeconds } = draft.values;
  const countsDown = writes === "AUTO_APPROVE";
  return (
    <>
      <Section title="Permission policy" description="A change holds for the next call of every session.">
        <Choices
          label="When a call writes"
          words={WRITES}
          readOnly={!editable}
          value={writes}
          onChange={(writes) => draft.set({ writes, countdownSeconds: saved.countdownSeconds })}
        />
        {editable ? (
          <>
            {countsDown && (
              <DurationInput
                label="Countdown"
                description="How long people have to cancel a declared write."
                value={countdownSeconds}
                onChange={(countdownSeconds) => draft.set({ countdownSeconds })}
              />
            )}
            <DurationInput
              label="Requests expire after"
              description="A request that nobody answers in this time is denied."
              value={requestTtlSeconds}
              onChange={(requestTtlSeconds) => draft.set({ requestTtlSeconds })}
            />
          </>
        ) : (
          <Facts
            facts={{
              Countdown: countsDown && durationInWords(countdownSeconds),
              "Requests expire after": durationInWords(requestTtlSeconds),
            }}
          />
        )}
        {countsDown && countdownSeconds >= requestTtlSeconds && (
          <Hint warning>A request expires before its countdown ends, so none will approve itself.</Hint>
        )}
      </Section>
      {editable && (
        <SaveBar draft={draft}>
          <DialogButton
            disabled={!draft.dirty || ![countdownSeconds, requestTtlSeconds].every(isDuration)}
            dialog={(close) => <Review changes={draft.changes} onClose={close} />}
          >
            Review and save
          </DialogButton>
        </SaveBar>
      )}
    </>
  );
}

export function PermissionPolicy({ editable }: { editable: boolean }): ReactNode {
  return (
    <Loaded query={useGraph(PolicyQuery, {})}>
      {({ workspace }) => <Form saved={workspace} editable={editable} />}
    </Loaded>
  );
}
