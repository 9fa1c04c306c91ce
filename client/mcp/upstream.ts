import type { JSONRPCMessage, JSONRPCRequest, JSONRPCResponse } from "@modelcontextprotocol/client";

/** Clients give up after 60 seconds, and a hung server can take 10 more than this to show. */
export const DEFAULT_WAIT_SECONDS = 48;

export type UpstreamAddress = { command: string; args: string[] } | { url: URL; bearer?: string };

/** The MCP server behind the gate. */
export interface Upstream {
  /**
   * Rejects when no answer can come any more, or the signal aborts. The server may have acted on the request
   * all the same, unless the error is an `UpstreamRefusal`.
   */
  request(request: JSONRPCRequest, signal: AbortSignal): Promise<JSONRPCResponse>;
  /** Sends a notification, or the answer to one of the server's own requests. */
  send(message: JSONRPCMessage): Promise<void>;
  close(): Promise<void>;
}

/** The server turned a message away, or was never reached, so it has not acted on it. */
export class UpstreamRefusal extends Error {
  constructor(
    message: string,
    readonly status?: number,
    /** The JSON-RPC error that came with the status. */
    readonly rpcError?: { code: number; message: string },
  ) {
    super(message);
  }
}

export function isAnswerTo({ id }: JSONRPCRequest, message: JSONRPCMessage): message is JSONRPCResponse {
  return !("method" in message) && message.id === id;
}
