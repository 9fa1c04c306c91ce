import type { Route } from "../shim/route";

export const DECLARED_TOOL = "name operation summaryTemplate linkPath approvals";

export const toolRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1/tools",
    summary: "List declared tools",
    operation: `{ items: declaredTools { ${DECLARED_TOOL} } }`,
  },
  {
    method: "POST",
    path: "/v1/tools",
    summary: "Declare several tools at once",
    operation: `mutation ($input: DeclareToolsInput!) { declareTools(input: $input) { tools { ${DECLARED_TOOL} } receiptId } }`,
  },
  {
    method: "GET",
    path: "/v1/tools/{name}",
    summary: "Read a tool's declaration",
    operation: `query ($name: String!) { declaredTool(name: $name) { ${DECLARED_TOOL} } }`,
  },
  {
    method: "PUT",
    path: "/v1/tools/{name}",
    summary: "Declare a tool",
    operation: `mutation ($input: DeclareToolInput!) { declareTool(input: $input) { tool { ${DECLARED_TOOL} } receiptId } }`,
  },
  {
    method: "DELETE",
    path: "/v1/tools/{name}",
    summary: "Withdraw a tool's declaration",
    operation:
      "mutation ($input: DeleteDeclaredToolInput!) { deleteDeclaredTool(input: $input) { receiptId } }",
  },
];
