import type { ReactNode } from "react";
import { graphql, type ResultOf, type Schema } from "../api/graphql";
import { useChange, useGraph } from "../api/hooks";
import { Replay } from "../replay/replay";
import { useViewer } from "../shell/viewer";
import {
  Choices,
  type ChoiceWords,
  Facts,
  type FieldWords,
  Hint,
  Loaded,
  SaveBar,
  Section,
  useDraft,
  type Warnings,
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

const FIELD_WORDS: FieldWords<Policy> = {
  writes: ["When a call writes", (writes) => WRITES[writes].label],
  countdownSeconds: ["Countdown", durationInWords],
  requestTtlSeconds: ["Requests expire after", durationInWords],
};

function warningsOf(saved: Policy, { writes, countdownSeconds, requestTtlSeconds }: Policy): Warnings {
  const approvesItself = writes === "AUTO_APPROVE" && countdownSeconds < requestTtlSeconds;
  const approvedItself = saved.writes === "AUTO_APPROVE" && saved.countdownSeconds < saved.requestTtlSeconds;
  return [
    saved.writes === "READ_ONLY" && writes !== "READ_ONLY" && "Agents can then write again.",
    approvesItself &&
      (!approvedItself || countdownSeconds < saved.countdownSeconds) &&
      `A declared write then runs after ${durationInWords(countdownSeconds)}, with nobody's approval.`,
  ];
}

function Review({ writes, countdownSeconds, requestTtlSeconds }: Partial<Policy>): ReactNode {
  return (
    <>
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
    </>
  );
}

function Form({ saved, editable }: { saved: Policy; editable: boolean }): ReactNode {
  const workspaceId = useViewer().workspace.id;
  const draft = useDraft(saved, { words: FIELD_WORDS, partial: true });
  const save = useChange(SetPolicy, { inline: true, done: "Permission policy saved" });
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
        <SaveBar
          draft={draft}
          change={save}
          variables={{ input: { workspaceId, ...draft.changes } }}
          title="Save this policy?"
          submit="Save policy"
          warnings={warningsOf(saved, draft.values)}
          disabled={!draft.dirty || ![countdownSeconds, requestTtlSeconds].every(isDuration)}
        >
          <Review {...draft.changes} />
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
