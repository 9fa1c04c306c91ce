import { Checkbox, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { useChange } from "../api/hooks";
import { Summary } from "../requests/summary";
import { useViewer } from "../shell/viewer";
import { type Closable, CodeBlock, count, FormDialog, Hint } from "../ui";
import { Replay } from "./replay";

export const SuggestionFields = graphql(`
  fragment SuggestionFields on RuleSuggestion {
    title
    asked
    approved
    denied
    adopted
    allowances {
      id
      title
      asked
      approved
      denied
      adopted
      example
      yaml
    }
  }
`);

export type Suggestion = ResultOf<typeof SuggestionFields>;

const Adopt = graphql(`
  mutation AdoptSuggestions($input: AdoptSuggestionsInput!) {
    adoptSuggestions(input: $input) {
      receiptId
    }
  }
`);

interface SuggestionDialogProps extends Closable {
  suggestion: Suggestion;
  /** The agent whose report this is, if it is not the workspace's. */
  agentId?: string;
  onAdopted: () => void;
}

export function SuggestionDialog({
  suggestion,
  agentId,
  onAdopted,
  onClose,
}: SuggestionDialogProps): ReactNode {
  const mayAdopt = useViewer().can("workspace.manage");
  const open = suggestion.allowances.filter(({ adopted }) => !adopted);
  const [ticked, setTicked] = useState(() => open.map(({ id }) => id));
  const chosen = open.filter(({ id }) => ticked.includes(id));
  const allowances = chosen.map(({ id }) => id);
  const adopt = useChange(Adopt, {
    inline: true,
    done: "Added to the team's rules",
    onSuccess() {
      onClose();
      onAdopted();
    },
  });
  return (
    <FormDialog
      title="Allow these without asking?"
      submit="Add to the rules"
      size="lg"
      change={adopt}
      disabled={!mayAdopt || chosen.length === 0}
      onSubmit={() => adopt.mutate({ input: { allowances } })}
      onClose={onClose}
    >
      <Text c="dimmed">
        They hold for every agent and person in the workspace, from the next call, and every member can read
        them. Choose only what you would always approve.
      </Text>
      <Checkbox.Group value={ticked} onChange={setTicked} aria-label="What to allow">
        <Stack gap="sm">
          {open.map(({ id, title, asked, approved, denied, example }) => (
            <Checkbox
              key={id}
              value={id}
              label={<Summary>{title}</Summary>}
              description={
                <>
                  {count(asked, "question")}, {approved} approved, {denied} denied.{" "}
                  {example ? <Summary>{example}</Summary> : "All in sessions that you do not see."}
                </>
              }
            />
          ))}
        </Stack>
      </Checkbox.Group>
      {chosen.length > 0 && (
        <>
          <details>
            <summary>What is added to the file</summary>
            <CodeBlock>{chosen.map(({ yaml }) => yaml).join("")}</CodeBlock>
          </details>
          <Replay agentId={mayAdopt ? undefined : agentId} changes={{ allowances }} />
        </>
      )}
      {!mayAdopt && <Hint>Only an owner or admin can change the rules.</Hint>}
    </FormDialog>
  );
}
