import { Card, Group, TextInput } from "@mantine/core";
import { Plus, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql";
import { useChange, useGraph } from "../api/hooks";
import {
  ApprovalsSelect,
  Choices,
  type Closable,
  Confirm,
  count,
  DataTable,
  DialogButton,
  Empty,
  FormDialog,
  Hint,
  ListHeading,
  Loaded,
  Muted,
  Named,
  NO_MATCH,
  RowMenu,
  Safe,
  SearchBox,
  useFields,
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
  mutation DeleteDeclaredTool($name: String!) {
    deleteDeclaredTool(input: { name: $name }) {
      receiptId
    }
  }
`);

function ToolDialog({ tool, onClose }: { tool?: Declaration } & Closable): ReactNode {
  const declare = useChange(Declare, { inline: true, onSuccess: onClose });
  const [operation, setOperation] = useState(tool?.operation ?? "UPDATE");
  const [approvals, setApprovals] = useState(tool?.approvals ?? 1);
  const { values, names, field } = useFields(
    { name: tool?.name ?? "", summaryTemplate: tool?.summaryTemplate ?? "", linkPath: tool?.linkPath ?? "" },
    declare.error,
  );
  const name = values.name.trim();
  const taken = useGraph(Tools, {}).data?.declaredTools.some((other) => other.name === name);
  const input = {
    name,
    operation,
    approvals,
    summaryTemplate: values.summaryTemplate.trim() || null,
    linkPath: values.linkPath.trim() || null,
  };
  return (
    <FormDialog
      title={tool ? "Edit the declaration" : "Declare a tool"}
      submit="Save declaration"
      size="lg"
      change={declare}
      fields={names}
      onSubmit={() => declare.mutate({ input })}
      onClose={onClose}
    >
      <TextInput
        label="Tool"
        placeholder="mcp__tasks__create_task"
        description="Its exact name: mcp__SERVER__TOOL, or your own function's."
        required
        disabled={!!tool}
        data-autofocus
        {...field("name")}
      />
      {!tool && taken && <Hint warning>This replaces the declaration that this tool has.</Hint>}
      <Choices label="Operation" words={OPERATIONS} value={operation} onChange={setOperation} />
      <ApprovalsSelect
        label="Approvals"
        description="With more than one, even a read asks, and it never approves itself."
        value={approvals}
        onChange={setApprovals}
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
    </FormDialog>
  );
}

function WithdrawTool({ name, onClose }: { name: string } & Closable): ReactNode {
  const withdraw = useChange(Withdraw, { inline: true, onSuccess: onClose });
  return (
    <Confirm
      title="Withdraw this declaration?"
      submit="Withdraw"
      change={withdraw}
      onSubmit={() => withdraw.mutate({ name })}
      onClose={onClose}
    >
      Calls to <Safe>{name}</Safe> then ask one person, unless an agent card allows them or the mode decides.
    </Confirm>
  );
}

function ToolTable({ tools, editable }: { tools: Declaration[]; editable: boolean }): ReactNode {
  const [q, setQ] = useState("");
  const shown = tools.filter(({ name }) => name.toLowerCase().includes(q.toLowerCase()));
  const menu = (tool: Declaration): ReactNode => (
    <RowMenu
      name={tool.name}
      actions={[
        { label: "Edit", dialog: (close) => <ToolDialog tool={tool} onClose={close} /> },
        {
          label: "Withdraw",
          danger: true,
          dialog: (close) => <WithdrawTool name={tool.name} onClose={close} />,
        },
      ]}
    />
  );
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
            Approvals: ({ operation, approvals }) =>
              operation === "READ" && approvals === 1 ? (
                <Muted>None</Muted>
              ) : (
                count(approvals, "person", "people")
              ),
          }}
          actions={editable && menu}
        />
      )}
    </>
  );
}

export function DeclaredTools({ editable }: { editable: boolean }): ReactNode {
  return (
    <>
      <ListHeading
        title="Declared tools"
        description="What each tool that is not built in does. A change holds for the next call."
      >
        {editable && (
          <DialogButton leftSection={<Plus />} dialog={(close) => <ToolDialog onClose={close} />}>
            Declare a tool
          </DialogButton>
        )}
      </ListHeading>
      <Loaded query={useGraph(Tools, {})}>
        {({ declaredTools }) =>
          declaredTools.length > 0 ? (
            <ToolTable tools={declaredTools} editable={editable} />
          ) : (
            <Card>
              <Empty icon={Wrench} title="No tool is declared yet">
                An undeclared tool asks on every call. Once declared, a read runs at once, and a write asks in
                plain words.
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </>
  );
}
