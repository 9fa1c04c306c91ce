import { randomUUID } from "node:crypto";
import {
  INTERNAL_ERROR,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type JSONRPCResponse,
} from "@modelcontextprotocol/client";
import { AttachedSession } from "../attached-session";
import type { Credentials } from "../credentials";
import type { OfferedTool } from "../gate";
import { messageOf } from "../http";
import { StreamTransport } from "./stdio";
import { ToolCalls, type CallSettings } from "./tool-calls";
import { Upstream, type UpstreamAddress } from "./upstream";

const PROGRESS_EVERY_MS = 5_000;

const warn = (error: unknown) => process.stderr.write(`countersign: ${messageOf(error)}\n`);

/**
 * Relays MCP between the client on standard input and output and one server. It works on messages, not
 * on the SDK's Client and Server, so that whatever it does not know passes through unchanged.
 */
export class McpProxy {
  private readonly client = new StreamTransport(process.stdin, process.stdout);
  private readonly upstream: Upstream;
  private readonly session: AttachedSession;
  private readonly toolCalls: ToolCalls;
  private readonly openRequests = new Map<unknown, AbortController>();

  constructor(
    private readonly settings: CallSettings & Credentials,
    address: UpstreamAddress,
  ) {
    this.upstream = new Upstream(address);
    this.session = new AttachedSession({
      ...settings,
      externalId: randomUUID(),
      title: `MCP: ${settings.name}`,
    });
    this.toolCalls = new ToolCalls(settings, this.session, this.upstream);
  }

  /** Serves until the client leaves or the process is told to stop. Throws if the MCP server goes first. */
  async serve(): Promise<void> {
    const stopped = new Promise<"client" | "server">((stop) => {
      this.client.onclose = () => stop("client");
      this.upstream.onclose = () => stop("server");
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => stop("client"));
    });
    this.client.onerror = () => warn("Ignored input that is not an MCP message.");
    this.client.onmessage = (message) => void this.fromClient(message).catch(warn);
    this.upstream.onmessage = (message) => this.toClient(message);
    await this.upstream.start();
    await this.client.start();

    const first = await stopped;
    // Nothing may start from here on, even if its approval arrives before the session's end does.
    if (first === "client") for (const request of this.openRequests.values()) request.abort();
    await Promise.all([this.session.end().catch(warn), this.upstream.close()]);
    await this.client.close();
    if (first === "server") throw new Error(`The MCP server ${this.settings.name} has stopped.`);
  }

  private async fromClient(message: JSONRPCMessage): Promise<void> {
    if ("method" in message && "id" in message) return this.serveRequest(message);
    if ("method" in message) {
      // A lenient server might run a call that has no id, and no refusal could be sent for it.
      if (message.method === "tools/call") return;
      if (message.method === "notifications/cancelled")
        this.openRequests.get(message.params?.requestId)?.abort();
    }
    await this.upstream.send(message);
  }

  private async serveRequest(request: JSONRPCRequest): Promise<void> {
    const { id } = request;
    const cancellation = new AbortController();
    this.openRequests.set(id, cancellation);
    const response = await this.answer(request, cancellation.signal).catch(
      (error: unknown): JSONRPCResponse => ({
        jsonrpc: "2.0",
        id,
        error: { code: INTERNAL_ERROR, message: messageOf(error) },
      }),
    );
    this.openRequests.delete(id);
    if (!cancellation.signal.aborted) this.toClient(response);
  }

  private async answer(request: JSONRPCRequest, signal: AbortSignal): Promise<JSONRPCResponse> {
    if (request.method === "tools/call") {
      return this.toolCalls.answer(request, {
        signal,
        showWaiting: (text) => this.sendProgress(request, text),
      });
    }
    const response = await this.upstream.request(request);
    if (request.method !== "tools/list" || !("result" in response)) return response;

    const tools = response.result.tools as OfferedTool[];
    const { gate } = await this.session.connect();
    const offered = new Set(await gate.offeredTools(this.settings.name, tools));
    return {
      ...response,
      result: { ...response.result, tools: tools.filter(({ name }) => offered.has(name)) },
    };
  }

  private sendProgress(request: JSONRPCRequest, message: string): () => void {
    const progressToken = request.params?._meta?.progressToken;
    if (progressToken === undefined) return () => {};
    let sent = 0;
    const send = () => {
      // Progress must rise, and the server's own follows ours: small steps leave it room.
      const params = { progressToken, progress: ++sent / 1e6, message };
      this.toClient({ jsonrpc: "2.0", method: "notifications/progress", params });
    };
    send();
    const timer = setInterval(send, PROGRESS_EVERY_MS);
    return () => clearInterval(timer);
  }

  private toClient(message: JSONRPCMessage): void {
    this.client.send(message).catch(warn);
  }
}
