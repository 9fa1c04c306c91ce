// What the stdio proxy and the server's `/mcp` both do with a client's request. It works on messages, not on the
// SDK's Client and Server, so that whatever it does not know passes through unchanged.
import {
  INTERNAL_ERROR,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type JSONRPCResponse,
} from "@modelcontextprotocol/client";
import type { OfferedTool } from "../gate";
import { messageOf } from "../http";
import { answerToolCall, type Caller, type GatedServer } from "./tool-calls";

const PROGRESS_EVERY_MS = 5_000;

export interface RelayClient extends Omit<Caller, "showWaiting"> {
  /** Sends a message ahead of the answer. */
  notify(message: JSONRPCMessage): void;
  onWaiting?(callId: string): void;
}

/** It never rejects: a failure is an answer too. */
export async function relay(
  server: GatedServer,
  request: JSONRPCRequest,
  client: RelayClient,
): Promise<JSONRPCResponse> {
  try {
    if (request.method === "tools/call") {
      const showWaiting = (text: string, callId: string) => {
        client.onWaiting?.(callId);
        return sendProgress(request, client, text);
      };
      return await answerToolCall(server, request, { ...client, showWaiting });
    }
    const response = await server.upstream.request(request, client.signal);
    return request.method === "tools/list" ? await withOfferedTools(server, response) : response;
  } catch (error) {
    return { jsonrpc: "2.0", id: request.id, error: { code: INTERNAL_ERROR, message: messageOf(error) } };
  }
}

async function withOfferedTools(server: GatedServer, response: JSONRPCResponse): Promise<JSONRPCResponse> {
  if (!("result" in response)) return response;
  const listed = response.result.tools as OfferedTool[];
  const { gate } = await server.session.connect();
  const offered = new Set(await gate.offeredTools(server.name, listed));
  const tools = listed.filter(({ name }) => offered.has(name));
  // The list is now this session's own, so no cache may give it to another.
  const cacheScope = response.result.cacheScope === undefined ? undefined : "private";
  return { ...response, result: { ...response.result, tools, cacheScope } };
}

function sendProgress(request: JSONRPCRequest, client: RelayClient, message: string): () => void {
  const progressToken = request.params?._meta?.progressToken;
  if (progressToken === undefined) return () => {};
  const send = () => {
    // Progress must rise, in a resumed stream too, and the server's own follows ours: this stays below 0.01.
    const params = { progressToken, progress: Date.now() / 1e15, message };
    client.notify({ jsonrpc: "2.0", method: "notifications/progress", params });
  };
  send();
  const timer = setInterval(send, PROGRESS_EVERY_MS);
  return () => clearInterval(timer);
}
