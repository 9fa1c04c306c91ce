import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { INVALID_REQUEST, type JSONRPCMessage, type JSONRPCRequest } from "@modelcontextprotocol/client";
import type { Target } from "../attach";
import { AttachedSession } from "../attached-session";
import type { Credentials } from "../credentials";
import { stringifyExact } from "../exact-json";
import { takePass } from "../hook/pass";
import { messageOf } from "../http";
import { HttpUpstream } from "./http-upstream";
import { OpenCallsInMemory } from "./open-calls";
import { ProcessUpstream } from "./process-upstream";
import { relay } from "./relay";
import { StreamTransport } from "./stdio";
import type { GatedServer } from "./tool-calls";
import { type Upstream, type UpstreamAddress, UpstreamRefusal } from "./upstream";

/** A server built on the SDK closes for good on a longer message. */
const MAX_REQUEST_MIB = 10;
const LISTEN_AGAIN_MS = 1_000;

const warn = (error: unknown) => process.stderr.write(`countersign: ${messageOf(error)}\n`);

type ProxiedServer = GatedServer & { upstream: Upstream };
type ProxySettings = Credentials & Target & Pick<GatedServer, "name" | "waitSeconds">;

/** Relays MCP between the client on standard input and output and one server. */
export class McpProxy {
  private readonly client = new StreamTransport(process.stdin, process.stdout);
  private readonly session: AttachedSession;
  private readonly openRequests = new Map<unknown, AbortController>();
  private listening?: AbortController;

  constructor(
    private readonly settings: ProxySettings,
    private readonly address: UpstreamAddress,
  ) {
    this.session = new AttachedSession({
      ...settings,
      externalId: randomUUID(),
      title: `MCP: ${settings.name}`,
    });
  }

  /** Serves until the client leaves or the process is told to stop. Throws if the MCP server goes first. */
  async serve(): Promise<void> {
    let stop: (first: "client" | "server") => void;
    const stopped = new Promise<"client" | "server">((resolve) => (stop = resolve));
    this.client.onclose = () => stop("client");
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => stop("client"));
    const server = this.gated(await this.startUpstream(() => stop("server")));
    this.client.onerror = () => warn("Ignored input that is not an MCP message.");
    this.client.onmessage = (message) => void this.fromClient(server, message).catch(warn);
    await this.client.start();

    const first = await stopped;
    // Nothing may start from here on, even if its approval arrives before the session's end does.
    if (first === "client") for (const request of this.openRequests.values()) request.abort();
    this.listening?.abort();
    await Promise.all([this.session.end().catch(warn), server.upstream.close()]);
    await this.client.close();
    if (first === "server") throw new Error(`The MCP server ${this.settings.name} has stopped.`);
  }

  private async startUpstream(onClose: () => void): Promise<Upstream> {
    const { address } = this;
    const onMessage = (message: JSONRPCMessage) => this.toClient(message);
    return "url" in address
      ? new HttpUpstream({ ...address, onMessage })
      : ProcessUpstream.start(address.command, address.args, { onMessage, onClose });
  }

  private gated(upstream: Upstream): ProxiedServer {
    const { settings, session } = this;
    return {
      name: settings.name,
      waitSeconds: settings.waitSeconds,
      upstream,
      session,
      openCalls: new OpenCallsInMemory(),
      takePass({ params }, call) {
        const toolUseId = params?._meta?.["claudecode/toolUseId"];
        return typeof toolUseId === "string" && takePass({ ...call, url: settings.url, toolUseId }, settings);
      },
    };
  }

  private async fromClient(server: ProxiedServer, message: JSONRPCMessage): Promise<void> {
    const { upstream } = server;
    if (!("method" in message)) return upstream.send(message);
    if ("id" in message) return this.serveRequest(server, message);
    // A lenient server might run a call that has no id, and no refusal could be sent for it.
    if (message.method === "tools/call") return;
    if (message.method === "notifications/cancelled")
      this.openRequests.get(message.params?.requestId)?.abort();
    await upstream.send(message);
    if (message.method === "notifications/initialized" && upstream instanceof HttpUpstream)
      await this.keepListening(upstream);
  }

  private async serveRequest(server: ProxiedServer, request: JSONRPCRequest): Promise<void> {
    const { id, method } = request;
    // A tool call meets the gate's lower limit, and its refusal is for the model to read.
    if (method !== "tools/call" && Buffer.byteLength(stringifyExact(request)) > MAX_REQUEST_MIB * 2 ** 20) {
      const message = `The request is larger than Countersign's limit of ${MAX_REQUEST_MIB} MiB.`;
      return this.toClient({ jsonrpc: "2.0", id, error: { code: INVALID_REQUEST, message } });
    }
    const cancellation = new AbortController();
    this.openRequests.set(id, cancellation);
    const response = await relay(server, request, {
      signal: cancellation.signal,
      abortCancels: true,
      notify: (message) => this.toClient(message),
    });
    this.openRequests.delete(id);
    if (!cancellation.signal.aborted) this.toClient(response);
  }

  /** Until the server says that it has no stream of its own. One that is away may come back. */
  private async keepListening(upstream: HttpUpstream): Promise<void> {
    this.listening?.abort();
    const { signal } = (this.listening = new AbortController());
    for (let pauseMs = LISTEN_AGAIN_MS; !signal.aborted; pauseMs = Math.min(pauseMs * 2, 30_000)) {
      try {
        await upstream.listen(signal, () => (pauseMs = LISTEN_AGAIN_MS));
      } catch (error) {
        if (error instanceof UpstreamRefusal && error.status) return;
      }
      await sleep(pauseMs, undefined, { ref: false });
    }
  }

  private toClient(message: JSONRPCMessage): void {
    this.client.send(message).catch(warn);
  }
}
