import { Badge } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql, type ResultOf, type Schema } from "../api/graphql";
import type { ChoiceWords } from "../ui";

export const DeclarationFields = graphql(`
  fragment DeclarationFields on DeclaredTool {
    name
    operation
    summaryTemplate
    linkPath
    approvals
    revision
  }
`);

export type Declaration = ResultOf<typeof DeclarationFields>;
export type ToolOperation = Schema<"Operation">;

export const OPERATIONS: ChoiceWords<ToolOperation> = {
  READ: { label: "Read", description: "It changes nothing, and runs without asking." },
  CREATE: { label: "Create", description: "It makes something, and asks." },
  UPDATE: { label: "Update", description: "It changes something, and asks." },
  DELETE: { label: "Delete", description: "It removes something, and asks." },
};

const COLORS = { READ: "green", CREATE: "blue", UPDATE: "yellow", DELETE: "red" };

export function OperationBadge({ operation }: { operation: ToolOperation }): ReactNode {
  return <Badge color={COLORS[operation]}>{OPERATIONS[operation].label}</Badge>;
}
