import {
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type JSONRPCResponse,
  type RequestId,
  type Transport,
} from "@modelcontextprotocol/client";
import { messageOf } from "../http";
import { exactFetch } from "./exact-fetch";
import { ProcessTransport } from "./stdio";

export type UpstreamAddress = { command: string; args: string[] } | { url: URL; bearer?: string };

/** The MCP server behind the proxy. */
export class Upstream {
  /** Gets every message that is not the answer to a `request`. */
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  private transport!: Transport;
  private readonly awaited = new Map<RequestId, (answer: JSONRPCResponse | Error) => void>();

  constructor(private readonly address: UpstreamAddress) {}

  async start(): Promise<void> {
    this.transport = await transportTo(this.address).catch((error: unknown) => {
      throw new Error(`Cannot start the MCP server: ${messageOf(error)}`);
    });
    this.transport.onmessage = (message) => {
      const settle =
        "method" in message || message.id === undefined ? undefined : this.awaited.get(message.id);
      if (settle) settle(message as JSONRPCResponse);
      else this.onmessage?.(message);
    };
    this.transport.onclose = () => {
      for (const settle of this.awaited.values()) settle(new Error("The MCP server closed the connection."));
      this.onclose?.();
    };
    await this.transport.start();
  }

  send(message: JSONRPCMessage): Promise<void> {
    return this.transport.send(message);
  }

  /** Rejects when no answer can come any more. The server may have acted on the request all the same. */
  async request(request: JSONRPCRequest): Promise<JSONRPCResponse> {
    const answer = await new Promise<JSONRPCResponse | Error>((settle) => {
      const lost = (cause: string) => settle(new Error(`The MCP server did not answer: ${cause}`));
      this.awaited.set(request.id, settle);
      this.transport
        .send(request, { onRequestStreamEnd: () => lost("its stream ended.") })
        .catch((error: unknown) => lost(messageOf(error)));
    });
    this.awaited.delete(request.id);
    if (answer instanceof Error) throw answer;
    // Over HTTP, each later request must name the version that the two ends agreed on.
    if (request.method === "initialize" && "result" in answer) {
      this.transport.setProtocolVersion?.(String(answer.result.protocolVersion));
    }
    return answer;
  }

  async close(): Promise<void> {
    if (this.transport instanceof StreamableHTTPClientTransport) {
      await this.transport.terminateSession().catch(() => {});
    }
    await this.transport.close();
  }
}

async function transportTo(address: UpstreamAddress): Promise<Transport> {
  if ("url" in address) {
    const headers = address.bearer ? { authorization: `Bearer ${address.bearer}` } : undefined;
    return new StreamableHTTPClientTransport(address.url, { requestInit: { headers }, fetch: exactFetch });
  }
  // The client chose this environment for the server. Only our own key is not meant for it.
  const { COUNTERSIGN_KEY, ...env } = process.env;
  return ProcessTransport.spawn(address.command, address.args, env);
}
