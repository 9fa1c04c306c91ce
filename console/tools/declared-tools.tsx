import { Card, Group, Stack, Text, TextInput } from "@mantine/core";
import { Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { type FieldsProps, type Registry, RegistryScreen } from "../registry/registry";
import {
  ApprovalsSelect,
  Choices,
  count,
  DataTable,
  Empty,
  Muted,
  Named,
  NO_MATCH,
  Safe,
  SearchBox,
  WarningList,
  type Warnings,
} from "../ui";
import { type Declaration, DeclarationFields, OperationBadge, OPERATIONS } from "./declaration";

const Tools = graphql(
  `
    query DeclaredTools {
      declaredTools {
        ...DeclarationFields
      }
    }
  `,
  [DeclarationFields],
);

const Declare = graphql(`
  mutation DeclareTool($input: DeclareToolInput!) {
    declareTool(input: $input) {
      receiptId
    }
  }
`);

const Withdraw = graphql(`
  mutation DeleteDeclaredTool($input: DeleteDeclaredToolInput!) {
    deleteDeclaredTool(input: $input) {
      receiptId
    }
  }
`);

type Values = Pick<Declaration, "operation" | "approvals"> &
  Record<"name" | "summaryTemplate" | "linkPath", string>;

/** How many people a call asks. An undeclared tool asks one. */
function peopleAsked(tool: Pick<Declaration, "operation" | "approvals"> | undefined): number {
  return tool?.operation === "READ" && tool.approvals === 1 ? 0 : (tool?.approvals ?? 1);
}

function warningsOf(values: Values | undefined, saved: Declaration | undefined): Warnings {
  const [before, after] = [peopleAsked(saved), peopleAsked(values)];
  if (after >= before)
    return [
      values?.operation === "READ" &&
        saved &&
        saved.operation !== "READ" &&
        "It then counts as a read, which a read-only workspace does not deny.",
    ];
  return [
    after === 0
      ? "Its calls then run without asking anyone."
      : `Its calls then need ${count(after, "approval")}, and no longer ${before}.`,
  ];
}

function Fields({ draft: { values, set }, field }: FieldsProps<Values>): ReactNode {
  return (
    <>
      <TextInput
        label="Tool"
        placeholder="mcp__tasks__create_task"
        description="Its exact name: mcp__SERVER__TOOL, or your own function's."
        required

        data-autofocus
        {...field("name")}
      />

      <Choices
        label="Operation"
        words={OPERATIONS}
        value={values.operation}
        onChange={(operation) => set({ operation })}
      />
      <ApprovalsSelect
        label="Approvals"
        description="With more than one, even a read asks, and it never approves itself."
        value={values.approvals}
        onChange={(approvals) => set({ approvals })}
      />
      <TextInput
        label="Summary (optional)"
        placeholder="Create task '{title}' for {owner}"
        description="The one line on its requests. A name in braces stands for that parameter."
        {...field("summaryTemplate")}
      />
      <TextInput
        label="Link (optional)"
        placeholder="/url"
        description="A JSON Pointer to the address, in its result, of what it made."
        {...field("linkPath")}
      />
    </>
  );
}

function Removal({ entry }: { entry: Declaration }): ReactNode {
  return (
    <Stack gap="sm">
      <Text>
        Calls to <Safe>{entry.name}</Safe> then ask one person, unless an agent card allows them or the mode
        decides.
      </Text>
      <WarningList warnings={warningsOf(undefined, entry)} />
    </Stack>
  );
}

const TOOLS: Registry<Declaration, Values, "name"> = {
  words: {
    title: "Declared tools",
    description: "What each tool that is not built in does. A change holds for the next call.",
    add: "Declare a tool",
    addTitle: "Declare a tool",
    editTitle: "Edit the declaration",
    save: "Save declaration",
    remove: "Withdraw",
    removeTitle: "Withdraw this declaration?",
    removeSubmit: "Withdraw",
  },
  key: "name",
  blank: { name: "", operation: "UPDATE", approvals: 1, summaryTemplate: "", linkPath: "" },
  optional: ["summaryTemplate", "linkPath"],
  valuesOf: ({ name, operation, approvals, summaryTemplate, linkPath }) => ({
    name,
    operation,
    approvals,
    summaryTemplate: summaryTemplate ?? "",
    linkPath: linkPath ?? "",
  }),
  fieldWords: {
    operation: ["Operation", (operation) => OPERATIONS[operation].label],
    summaryTemplate: "Summary",
    linkPath: "Link",
  },
  Fields,
  warningsOf,
  Removal,
  save: Declare,
  remove: Withdraw,
};

interface TableProps {
  tools: Declaration[];
  menuOf: ((tool: Declaration) => ReactNode) | false;
}

function ToolTable({ tools, menuOf }: TableProps): ReactNode {
  const [q, setQ] = useState("");
  const shown = tools.filter(({ name }) => name.toLowerCase().includes(q.toLowerCase()));
  return (
    <>
      <Group>
        <SearchBox label="Search tools" onSearch={setQ} />
      </Group>
      {shown.length === 0 ? (
        <Card>{NO_MATCH}</Card>
      ) : (
        <DataTable
          label="Declared tools"
          rows={shown}
          rowKey={({ name }) => name}
          columns={{
            Tool: ({ name, summaryTemplate }) => <Named name={name} detail={summaryTemplate} />,
            Operation: ({ operation }) => <OperationBadge operation={operation} />,
            Approvals: (tool) =>
              peopleAsked(tool) === 0 ? <Muted>None</Muted> : count(tool.approvals, "person", "people"),
          }}
          actions={menuOf}
        />
      )}
    </>
  );
}

export function DeclaredTools({ editable }: { editable: boolean }): ReactNode {
  return (
    <RegistryScreen
      registry={TOOLS}
      query={useGraph(Tools, {})}
      entriesOf={({ declaredTools }) => declaredTools}
      editable={editable}
    >
      {(tools, menuOf) =>
        tools.length > 0 ? (
          <ToolTable tools={tools} menuOf={menuOf} />
        ) : (
          <Card>
            <Empty icon={Wrench} title="No tool is declared yet">
              An undeclared tool asks on every call. Once declared, a read runs at once, and a write asks in
              plain words.
            </Empty>
          </Card>
        )
      }
    </RegistryScreen>
  );
}
