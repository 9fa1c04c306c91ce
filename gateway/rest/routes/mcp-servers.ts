import type { Route } from "../shim/route";
import { DECLARED_TOOL } from "./tools";

const SERVER = "name url credentialRef";

export const mcpServerRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1/mcp-servers",
    summary: "List MCP servers",
    operation: `{ items: mcpServers { ${SERVER} } }`,
  },
  {
    method: "GET",
    path: "/v1/mcp-servers/{name}",
    summary: "Read an MCP server",
    operation: `query ($name: String!) { mcpServer(name: $name) { ${SERVER} } }`,
  },
  {
    method: "PUT",
    path: "/v1/mcp-servers/{name}",
    summary: "Register an MCP server",
    operation: `mutation ($input: RegisterMcpServerInput!) { registerMcpServer(input: $input) { server { ${SERVER} } receiptId } }`,
  },
  {
    method: "DELETE",
    path: "/v1/mcp-servers/{name}",
    summary: "Remove an MCP server",
    operation: "mutation ($input: DeleteMcpServerInput!) { deleteMcpServer(input: $input) { receiptId } }",
  },
  {
    method: "GET",
    path: "/v1/mcp-servers/{name}/tools",
    summary: "List the tools seen on an MCP server",
    operation: `query ($name: String!) { mcpServer(name: $name) {
      items: tools { name fullName description suggestedOperation declaration { ${DECLARED_TOOL} } } } }`,
  },
];
