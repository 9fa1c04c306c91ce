import { setTimeout as sleep } from "node:timers/promises";
import type { CallToolResult, Client, Tool as McpTool } from "@modelcontextprotocol/client";
import { stringifyExact } from "../../client/exact-json";
import type { CallResult } from "../../client/gate";
import { messageOf } from "../../client/http";
import { UpstreamRefusal } from "../../client/mcp/upstream";
import { upstreamFetch } from "../../client/mcp/upstream-fetch";
import { isResource, resultText } from "../../client/result-text";
import type { McpServer } from "../claim";
import { readCredential, type Credential } from "../../client/upstream-credential";
import { isOutage } from "../gate-errors";
import type { Host } from "../host";
import { cutText } from "../sandbox/output";
import {
  failure,
  joinToolboxes,
  MAY_HAVE_RUN,
  type Tool,
  type Toolbox,
  type ToolFamily,
  type TurnContext,
} from "./tool";

const CONNECT_TIMEOUT_MS = 10_000;
const CALL_TIMEOUT_MS = 10 * 60 * 1000;
const MAX_CAUSE_BYTES = 1_000;

/** The tools of the registered MCP servers that the session has. */
export const mcpTools: ToolFamily = async (turn) =>
  joinToolboxes(await Promise.all(turn.claim.mcp_servers.map((server) => toolsOf(server, turn))));

async function toolsOf(server: McpServer, { claim, host, gate, lease }: TurnContext): Promise<Toolbox> {
  const signal = lease.stopped;
  try {
    const listed = await withClient(server, host, signal, async (client, credential) => {
      const { tools } = await client.listTools(undefined, { signal, timeout: CONNECT_TIMEOUT_MS });
      // A bound in a schema, such as the largest 64-bit integer, must reach the model as a number.
      return JSON.parse(stringifyExact(credential.hideIn(tools))) as McpTool[];
    });
    const offered = await gate.offeredTools(server.name, listed);
    const asTools = (tools: McpTool[]) => tools.map((tool) => asTool(server, tool, host));
    return { all: asTools(listed), offered: asTools(listed.filter(({ name }) => offered.includes(name))) };
  } catch (error) {
    signal.throwIfAborted();
    if (isOutage(error)) throw error;
    // The turn goes on, since it may not need this server.
    const message = `The MCP server ${server.name} is not available: ${cutText(messageOf(error), MAX_CAUSE_BYTES)}`;
    const data = { message, code: "MCP_SERVER_UNAVAILABLE" };
    await lease.append({ type: "error", key: `mcp:${server.name}:${claim.attempt_id}`, data });
    return { all: [], offered: [] };
  }
}

function asTool(server: McpServer, { name, description = "", inputSchema }: McpTool, host: Host): Tool {
  // From 2026-07-28, the schema can name arguments that are to be sent as headers too.
  const options = { timeout: CALL_TIMEOUT_MS, toolDefinition: { name, inputSchema } };
  return {
    name: `mcp__${server.name}__${name}`,
    description,
    inputSchema,
    usesWorkspace: false,
    run: (input, { signal }) =>
      withClient(server, host, signal, (client, credential) =>
        client.callTool({ name, arguments: input }, { ...options, signal }).then(
          (result) => asResult(credential.hideIn(result)),
          (error: unknown) => {
            const cause = credential.hide(messageOf(error));
            return failure(`${server.name} gave no result: ${cause}\n${MAY_HAVE_RUN}`);
          },
        ),
      ),
  };
}

/** Connects for one use, since a call can wait for its approval longer than a server keeps a session. */
async function withClient<T>(
  server: McpServer,
  host: Host,
  signal: AbortSignal,
  use: (client: Client, credential: Credential) => Promise<T>,
): Promise<T> {
  const { Client, SdkError, SdkErrorCode, StreamableHTTPClientTransport } =
    await import("@modelcontextprotocol/client");
  const credential = await readCredential(host.secretsDir, server.credential_ref);
  const headers = credential.value ? { authorization: `Bearer ${credential.value}` } : undefined;

  async function connect(mode: "legacy" | "auto") {
    const transport = new StreamableHTTPClientTransport(new URL(server.url), {
      requestInit: { headers },
      fetch: upstreamFetch,
    });
    const client = new Client({ name: "countersign", version: "1" }, { versionNegotiation: { mode } });
    await client.connect(transport, { signal, timeout: CONNECT_TIMEOUT_MS });
    return { client, transport };
  }

  return credential.guard(async () => {
    // `initialize` comes first, since an older server may fail in any way on the newer protocol's probe.
    const { client, transport } = await connect("legacy").catch((error: unknown) => {
      if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) throw error;
      if (error instanceof UpstreamRefusal) throw error;
      return connect("auto");
    });
    try {
      return await use(client, credential);
    } finally {
      // The result must not wait for the goodbye, nor be lost to it.
      const goodbye = Promise.race([
        transport.terminateSession(),
        sleep(CONNECT_TIMEOUT_MS, undefined, { ref: false }),
      ]);
      void goodbye.finally(() => client.close()).catch(() => {});
    }
  });
}

/** Structured content comes first, since a declared tool's link is looked up in the result's JSON. */
function asResult({ isError = false, content, structuredContent }: CallToolResult): CallResult {
  if (isError || !structuredContent) return { isError, content: resultText(content) };
  // The text blocks repeat it, and the resources do not.
  const json = { type: "text", text: stringifyExact(structuredContent) };
  return { isError, content: resultText([json, ...content.filter(isResource)]) };
}
