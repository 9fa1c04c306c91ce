import { Group, NativeSelect, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { visible } from "../../policy/visible";
import { graphql, type ResultOf } from "../api/graphql";
import { useChange } from "../api/hooks";
import { type Closable, count, FormDialog, Hint, Named } from "../ui";
import { OPERATIONS, type ToolOperation } from "./declaration";

export const SeenToolFields = graphql(`
  fragment SeenToolFields on SeenTool {
    name
    fullName
    description
    suggestedOperation
    declaration {
      operation
    }
  }
`);

export type SeenTool = ResultOf<typeof SeenToolFields>;

const DeclareTools = graphql(`
  mutation DeclareTools($input: DeclareToolsInput!) {
    declareTools(input: $input) {
      receiptId
    }
  }
`);

const MOST_AT_ONCE = 500;

const CHOICES = [
  ...Object.entries(OPERATIONS).map(([value, { label }]) => ({ value, label })),
  { value: "", label: "Not now" },
];

export function DeclareSuggested({ tools, onClose }: { tools: SeenTool[] } & Closable): ReactNode {
  // Any session can report tools, so the list is fixed on opening: what is declared is what was read.
  const [rows, setRows] = useState(() =>
    tools
      .slice(0, MOST_AT_ONCE)
      .map((tool) => ({ tool, operation: tool.suggestedOperation as ToolOperation | "" })),
  );
  const declare = useChange(DeclareTools, { inline: true, done: "Tools declared", onSuccess: onClose });
  const chosen = rows.flatMap(({ tool, operation }) =>
    operation ? { name: tool.fullName, operation, expectedRevision: null } : [],
  );
  const reads = chosen.filter(({ operation }) => operation === "READ").length;
  return (
    <FormDialog
      title="Declare these tools"
      submit={`Declare ${count(chosen.length, "tool")}`}
      size="lg"
      change={declare}
      disabled={chosen.length === 0}
      onSubmit={() => declare.mutate({ input: { tools: chosen } })}
      onClose={onClose}
    >
      <Text c="dimmed">
        The suggestions come from what the server says of itself, which nobody has checked.
      </Text>
      {rows.map((row) => (
        <Group key={row.tool.name} justify="space-between" wrap="nowrap">
          <Named name={row.tool.name} detail={row.tool.description} />
          <NativeSelect
            aria-label={`Operation of ${visible(row.tool.name)}`}
            flex="none"
            data={CHOICES}
            value={row.operation}
            onChange={(event) => {
              const operation = event.currentTarget.value as ToolOperation | "";
              setRows(rows.map((other) => (other === row ? { ...row, operation } : other)));
            }}
          />
        </Group>
      ))}
      {reads > 0 && <Hint warning>{count(reads, "tool")} marked Read will run without asking anyone.</Hint>}
    </FormDialog>
  );
}
