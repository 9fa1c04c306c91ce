import { randomUUID } from "node:crypto";
import {
  isJSONRPCErrorResponse,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type JSONRPCResponse,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { isObject, messageOf, parseJson } from "../http";
import { Credential } from "../upstream-credential";
import { isAnswerTo, type Upstream, UpstreamRefusal } from "./upstream";
import { AnswerTooLarge, upstreamFetch } from "./upstream-fetch";

const HANDSHAKE_TIMEOUT_MS = 10_000;
const INITIALIZED = { jsonrpc: "2.0", method: "notifications/initialized" } as const;
const PARSE_ERRORS = ["SyntaxError", "ZodError"];
/** The headers that the SDK derives from a message. */
const DERIVED_HEADERS = ["mcp-protocol-version", "mcp-method", "mcp-name"];

/** What `initialize` settled, in the protocol's versions before 2026-07-28. */
export interface Handshake {
  /** The client's, to begin again with. */
  params: JSONRPCRequest["params"];
  protocolVersion: string;
  sessionId?: string;
}

export interface HttpUpstreamOptions {
  url: URL;
  bearer?: string;
  /** Keeps the token from a client that must not learn it, should the server echo it. */
  hidesBearer?: boolean;
  /** The `Mcp-*` headers of a client that speaks HTTP itself, for the server to check. */
  headers?: Record<string, string>;
  maxAnswerBytes?: number;
  /** One that an earlier instance made. */
  handshake?: Handshake;
  /** Shares a handshake that replaces a forgotten one, and gives the one to go on with. */
  onRenewal?(handshake: Handshake): Promise<Handshake>;
  /** Gets the status of a refusal whose JSON-RPC error is given as the answer. */
  onRefusal?(status: number): void;
  /** Gets every message that is not the answer to a `request`. */
  onMessage(message: JSONRPCMessage): void;
}

/**
 * An MCP server that speaks Streamable HTTP. Each message has a transport of its own, so all that lasts
 * between two is the handshake, which another process can take over.
 */
export class HttpUpstream implements Upstream {
  handshake?: Handshake;
  private renewal?: Promise<void>;
  private readonly hidden: Credential;
  private readonly transports = new Set<StreamableHTTPClientTransport>();

  constructor(private readonly options: HttpUpstreamOptions) {
    this.handshake = options.handshake;
    this.hidden = new Credential(options.hidesBearer ? options.bearer : undefined);
  }

  async request(request: JSONRPCRequest, signal: AbortSignal): Promise<JSONRPCResponse> {
    try {
      if (request.method === "initialize")
        return await this.initialize(this.open(this.options.headers), request, signal);
      return await this.inSession(() => this.exchange(this.open(this.options.headers), request, signal));
    } catch (error) {
      if (!(error instanceof UpstreamRefusal))
        throw new Error(`The MCP server did not answer: ${this.hidden.hide(messageOf(error))}`);
      if (!error.status || !error.rpcError) throw error;
      this.options.onRefusal?.(error.status);
      return { jsonrpc: "2.0", id: request.id, error: error.rpcError };
    }
  }

  send(message: JSONRPCMessage): Promise<void> {
    return this.inSession(() =>
      this.use(this.open(this.options.headers), (transport) => transport.send(message)),
    );
  }

  /** Takes the messages that the server sends of its own accord, until its stream breaks or the signal aborts. */
  listen(signal: AbortSignal, onOpen?: () => void): Promise<void> {
    return this.inSession(() =>
      this.use(this.open(this.options.headers, true), async (transport) => {
        const ended = new Promise((end) => {
          transport.onerror = end;
          transport.onclose = () => end(undefined);
        });
        transport.onmessage = (message) => this.options.onMessage(this.reveal(message));
        const close = () => void transport.close();
        signal.throwIfAborted();
        signal.addEventListener("abort", close);
        try {
          // With no event to resume after, this opens the stream anew.
          await transport.resumeStream("");
          onOpen?.();
          await ended;
        } finally {
          signal.removeEventListener("abort", close);
        }
      }),
    );
  }

  /** Ends the server's session too. */
  async close(): Promise<void> {
    for (const transport of this.transports) void transport.close();
    await this.use(this.open(), async (transport) => {
      const giveUp = setTimeout(() => void transport.close(), HANDSHAKE_TIMEOUT_MS);
      await transport.terminateSession().catch(() => {});
      clearTimeout(giveUp);
    });
  }

  private async initialize(
    transport: StreamableHTTPClientTransport,
    request: JSONRPCRequest,
    signal: AbortSignal,
  ) {
    const response = await this.exchange(transport, request, signal);
    if ("result" in response) {
      const protocolVersion = String(response.result.protocolVersion);
      this.handshake = { params: request.params, protocolVersion, sessionId: transport.sessionId };
    }
    return response;
  }

  /** A 404 says that the server has forgotten the session, and so has not acted: it is safe to send again. */
  private async inSession<T>(work: () => Promise<T>): Promise<T> {
    await this.renewal?.catch(() => {});
    const used = this.handshake;
    try {
      return await work();
    } catch (error) {
      if (!used?.sessionId || !(error instanceof UpstreamRefusal) || error.status !== 404) throw error;
      if (used === this.handshake)
        this.renewal ??= this.renew(used).finally(() => (this.renewal = undefined));
      await this.renewal;
      return work();
    }
  }

  private async renew({ params }: Handshake): Promise<void> {
    try {
      const request = { jsonrpc: "2.0", id: randomUUID(), method: "initialize", params } as const;
      const response = await this.initialize(this.open(), request, AbortSignal.timeout(HANDSHAKE_TIMEOUT_MS));
      if ("error" in response) throw new Error(response.error.message);
      await this.use(this.open(), (transport) => transport.send(INITIALIZED));
      this.handshake &&= (await this.options.onRenewal?.(this.handshake)) ?? this.handshake;
    } catch (error) {
      const cause = this.hidden.hide(messageOf(error));
      throw new UpstreamRefusal(`The MCP server forgot its session, and began no other: ${cause}`);
    }
  }

  private exchange(transport: StreamableHTTPClientTransport, request: JSONRPCRequest, signal: AbortSignal) {
    const answered = () =>
      new Promise<JSONRPCResponse>((resolve, reject) => {
        signal.throwIfAborted();
        signal.addEventListener("abort", () => reject(signal.reason));
        transport.onmessage = (raw) => {
          const message = this.reveal(raw);
          if (isAnswerTo(request, message)) resolve(message);
          else this.options.onMessage(message);
        };
        // The SDK would resume the stream, and meet the same limit for ever.
        transport.onerror = ({ cause }) => cause instanceof AnswerTooLarge && reject(cause);
        transport.onclose = () => reject(new Error("the connection was closed."));
        transport
          .send(request, { onRequestStreamEnd: () => reject(new Error("its stream ended.")) })
          // A parser's error quotes what it was given.
          .catch((error: Error) =>
            reject(PARSE_ERRORS.includes(error.name) ? new Error("it does not speak MCP.") : error),
          );
      });
    return this.use(transport, answered);
  }

  private async use<T>(
    transport: StreamableHTTPClientTransport,
    work: (transport: StreamableHTTPClientTransport) => Promise<T>,
  ): Promise<T> {
    this.transports.add(transport);
    try {
      await transport.start();
      return await work(transport);
    } finally {
      this.transports.delete(transport);
      await transport.close();
    }
  }

  private open(clientHeaders?: Record<string, string>, listens = false): StreamableHTTPClientTransport {
    const { url, bearer, maxAnswerBytes } = this.options;
    const fetch = async (target: string | URL, init: RequestInit = {}) => {
      const headers = new Headers(init.headers);
      // The SDK opens the server's own stream after `notifications/initialized`, which is for `listen` to do.
      if (init.method === "GET" && !listens && !headers.has("last-event-id"))
        return new Response(null, { status: 405 });
      if (clientHeaders) for (const name of DERIVED_HEADERS) headers.delete(name);
      for (const [name, value] of Object.entries(clientHeaders ?? {})) headers.set(name, value);
      if (bearer) headers.set("authorization", `Bearer ${bearer}`);
      const response = await upstreamFetch(target, { ...init, headers }, maxAnswerBytes);
      if (response.status >= 400) throw await this.failureOf(response);
      return response;
    };
    const { sessionId, protocolVersion } = this.handshake ?? {};
    return new StreamableHTTPClientTransport(url, { fetch, sessionId, protocolVersion });
  }

  /** Only a JSON-RPC error is quoted: whatever else is at a registered address is not for the client to read. */
  private async failureOf(response: Response): Promise<Error> {
    const { status } = response;
    const body = parseJson(await response.text());
    // The error for a request that the server could not read has a null id.
    const answer = isObject(body) && { ...body, id: 0 };
    const rpcError = isJSONRPCErrorResponse(answer) ? this.reveal(answer).error : undefined;
    const said = `status ${status}${rpcError ? `: ${rpcError.message}` : "."}`;
    if (status >= 500 || status === 408) return new Error(`it failed with ${said}`);
    return new UpstreamRefusal(`The MCP server refused the request with ${said}`, status, rpcError);
  }

  /** A message as the client may see it. */
  private reveal<Message extends JSONRPCMessage>(message: Message): Message {
    return this.hidden.value ? this.hidden.hideIn(message) : message;
  }
}
