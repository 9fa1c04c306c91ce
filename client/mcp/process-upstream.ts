import type {
  JSONRPCMessage,
  JSONRPCRequest,
  JSONRPCResponse,
  RequestId,
} from "@modelcontextprotocol/client";
import { messageOf } from "../http";
import { ProcessTransport } from "./stdio";
import type { Upstream } from "./upstream";

interface Listeners {
  /** Gets every message that is not the answer to a `request`. */
  onMessage(message: JSONRPCMessage): void;
  onClose(): void;
}

/** An MCP server that runs as a child of this process. */
export class ProcessUpstream implements Upstream {
  private readonly awaited = new Map<RequestId, (answer: JSONRPCResponse | Error) => void>();

  private constructor(
    private readonly transport: ProcessTransport,
    { onMessage, onClose }: Listeners,
  ) {
    transport.onmessage = (message) => {
      const settle =
        "method" in message || message.id === undefined ? undefined : this.awaited.get(message.id);
      if (settle) settle(message as JSONRPCResponse);
      else onMessage(message);
    };
    transport.onclose = () => {
      for (const settle of this.awaited.values()) settle(new Error("The MCP server closed the connection."));
      onClose();
    };
  }

  static async start(command: string, args: string[], listeners: Listeners): Promise<ProcessUpstream> {
    // The client chose this environment for the server. Only our own key is not meant for it.
    const { COUNTERSIGN_KEY, ...env } = process.env;
    const transport = await ProcessTransport.spawn(command, args, env).catch((error: unknown) => {
      throw new Error(`Cannot start the MCP server: ${messageOf(error)}`);
    });
    const upstream = new ProcessUpstream(transport, listeners);
    await transport.start();
    return upstream;
  }

  async request(request: JSONRPCRequest, signal: AbortSignal): Promise<JSONRPCResponse> {
    const answer = await new Promise<JSONRPCResponse | Error>((settle) => {
      const lost = (cause: unknown) =>
        settle(new Error(`The MCP server did not answer: ${messageOf(cause)}`));
      this.awaited.set(request.id, settle);
      signal.addEventListener("abort", () => lost(signal.reason));
      this.transport.send(request).catch(lost);
    });
    this.awaited.delete(request.id);
    if (answer instanceof Error) throw answer;
    return answer;
  }

  send(message: JSONRPCMessage): Promise<void> {
    return this.transport.send(message);
  }

  close(): Promise<void> {
    return this.transport.close();
  }
}
