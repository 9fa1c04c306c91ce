import { NumberInput, Switch, Textarea } from "@mantine/core";
import type { ReactNode } from "react";
import { fieldError } from "../api/errors";
import { graphql, type ResultOf } from "../api/graphql";
import { useChange, useGraph } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import { type FieldWords, Loaded, SaveBar, Section, useDraft, type Warnings } from "../ui";
import { gained } from "../ui/loosening";
import { count } from "../ui/words";

const PolicyQuery = graphql(`
  query DataPolicy {
    workspace {
      dataPolicy {
        retentionDays
        recordResults
        redact {
          credentials
          cardNumbers
          patterns
        }
      }
    }
  }
`);

const SetPolicy = graphql(`
  mutation SetDataPolicy($input: SetDataPolicyInput!) {
    setDataPolicy(input: $input) {
      receiptId
    }
  }
`);

type Policy = ResultOf<typeof PolicyQuery>["workspace"]["dataPolicy"];
type Values = Omit<Policy, "redact"> & Policy["redact"];

const FIELD_WORDS: FieldWords<Values> = {
  retentionDays: ["Days to keep", (days) => (days === null ? "for ever" : count(days, "day"))],
  recordResults: "Store the results of calls",
  credentials: "Mask credentials",
  cardNumbers: "Mask card numbers",
  patterns: "Your own patterns",
};

function withoutBlanks(lines: string[]): string[] {
  return lines.map((line) => line.trim()).filter(Boolean);
}

function warningsOf(saved: Values, values: Values): Warnings {
  const days = values.retentionDays;
  return [
    days !== null &&
      days < (saved.retentionDays ?? Infinity) &&
      `Inputs, results and messages older than ${count(days, "day")} are then removed, for good.`,
    saved.credentials && !values.credentials && "Keys, tokens and passwords are then stored as they come.",
    saved.cardNumbers && !values.cardNumbers && "Card numbers are then stored as they come.",
    gained("No longer masked", withoutBlanks(values.patterns), saved.patterns),
  ];
}

function Form({ saved, editable }: { saved: Values; editable: boolean }): ReactNode {
  const workspaceId = useViewer().workspace.id;
  const draft = useDraft(saved, { words: FIELD_WORDS, partial: true });
  const save = useChange(SetPolicy, { inline: true, done: "Data policy saved" });
  const { retentionDays, recordResults, ...redact } = draft.changes;
  const patterns = redact.patterns && withoutBlanks(redact.patterns);
  const toggle = (field: "recordResults" | "credentials" | "cardNumbers", description: string): ReactNode => (
    <Switch
      label={String(FIELD_WORDS[field])}
      description={description}
      disabled={!editable}
      checked={draft.values[field]}
      onChange={({ currentTarget }) => draft.set({ [field]: currentTarget.checked })}
    />
  );
  return (
    <>
      <Section title="What is kept" description="Who allowed what is kept for ever.">
        <NumberInput
          label="Days to keep"
          description="Older inputs, results and messages are removed. Leave it empty to keep them for ever."
          placeholder="For ever"
          hideControls
          allowDecimal={false}
          allowNegative={false}
          readOnly={!editable}
          value={draft.values.retentionDays ?? ""}
          onChange={(days) => draft.set({ retentionDays: days === "" ? null : Number(days) })}
          error={fieldError(save.error, "retentionDays")}
        />
        {toggle("recordResults", "Without them, a thread shows only whether each call succeeded.")}
      </Section>
      <Section
        title="What is masked"
        description="It holds for what arrives from now on. An approver sees a call's exact input until the call ends."
      >
        {toggle("credentials", "Keys, tokens and passwords of known forms.")}
        {toggle("cardNumbers", "Numbers of payment cards that pass the Luhn check.")}
        <Textarea
          label="Your own patterns"
          description="Regular expressions in RE2's syntax, one on each line. Every member can read them."
          placeholder="CUST-\d{6}"
          autosize
          minRows={2}
          spellCheck={false}
          autoCapitalize="off"
          readOnly={!editable}
          value={draft.values.patterns.join("\n")}
          onChange={({ currentTarget }) => draft.set({ patterns: currentTarget.value.split("\n") })}
          error={fieldError(save.error, "patterns", patterns)}
        />
      </Section>
      {editable && (
        <SaveBar
          draft={draft}
          change={save}
          variables={{
            input: { workspaceId, retentionDays, recordResults, redact: { ...redact, patterns } },
          }}
          title="Save this data policy?"
          submit="Save data policy"
          fields={["retentionDays", "patterns"]}
          warnings={warningsOf(saved, draft.values)}
        />
      )}
    </>
  );
}

export function DataPolicy({ editable }: { editable: boolean }): ReactNode {
  return (
    <Loaded query={useGraph(PolicyQuery, {})}>
      {({ workspace }) => {
        const { redact, ...kept } = workspace.dataPolicy;
        return <Form saved={{ ...kept, ...redact }} editable={editable} />;
      }}
    </Loaded>
  );
}
