import { randomUUID } from "node:crypto";
import {
  INTERNAL_ERROR,
  INVALID_REQUEST,
  type JSONRPCMessage,
  type JSONRPCRequest,
} from "@modelcontextprotocol/client";
import type { FastifyReply } from "fastify";
import { parseExact, stringifyExact } from "../../client/exact-json";
import { messageOf } from "../../client/http";
import { type Handshake, HttpUpstream } from "../../client/mcp/http-upstream";
import { relay } from "../../client/mcp/relay";
import type { GatedServer } from "../../client/mcp/tool-calls";
import { UpstreamRefusal } from "../../client/mcp/upstream";
import { toApiError } from "../../schema/errors";
import type { Admitted } from "./admit";
import { Answer, callIdOf, MAX_ANSWER_BYTES } from "./answer";
import { forwardedHeaders, MessageFault, readMessage } from "./read-message";

/** An older client fails on an event that has an id and no data. */
const FIRST_RESUMABLE_VERSION = "2025-11-25";
const CONFIRM_EVERY_MS = 5_000;

/** One HTTP request to `/mcp`, from its admission to its answer. */
export class Exchange {
  private readonly answer: Answer;
  private readonly handshake?: Handshake;
  private readonly clientLeft = new AbortController();
  private hasWaited = false;

  constructor(
    private readonly admitted: Admitted,
    private readonly reply: FastifyReply,
  ) {
    this.answer = new Answer(reply);
    this.handshake = admitted.connection && (parseExact(admitted.connection.handshake) as Handshake);
    if (reply.raw.destroyed) this.clientLeft.abort();
    reply.raw.once("close", () => reply.raw.writableFinished || this.clientLeft.abort());
  }

  async serve(): Promise<void> {
    const { method, body, headers } = this.reply.request;
    try {
      if (method === "POST") await this.receive(readMessage(body, headers));
      else if (method === "DELETE") await this.disconnect();
      else if (headers["last-event-id"]) await this.resume(callIdOf(String(headers["last-event-id"])));
      else await this.listen();
    } catch (error) {
      if (!(error instanceof MessageFault)) throw error;
      const { status, id, code, message } = error;
      this.answer.status = status;
      this.answer.end({ jsonrpc: "2.0", id, error: { code, message } });
    }
  }

  private async receive(message: JSONRPCMessage): Promise<void> {
    const { openCalls, gate } = this.admitted;
    if ("method" in message && "id" in message)
      return message.method === "initialize" ? this.connect(message) : this.answerRequest(message);
    if ("method" in message && message.method === "notifications/cancelled")
      await openCalls.cancel(message.params?.requestId, gate);
    await this.upstreamFor(message).send(message).catch(asFault);
    this.answer.status = 202;
    this.answer.end();
  }

  private async connect(request: JSONRPCRequest): Promise<void> {
    // Nothing may go ahead of this answer, whose headers name the new session.
    const upstream = this.upstreamFor(request, () => {});
    const response = await this.relay(upstream, request, this.clientLeft.signal);
    if ("result" in response) {
      const connection = { id: randomUUID(), sessionId: this.admitted.id };
      await this.admitted.connections.add({ ...connection, handshake: stringifyExact(upstream.handshake) });
      this.reply.header("mcp-session-id", connection.id);
    }
    this.answer.end(response);
  }

  private async answerRequest(request: JSONRPCRequest, callId?: string): Promise<void> {
    const upstream = this.upstreamFor(request);
    if (request.method !== "subscriptions/listen")
      return this.answer.end(await this.relay(upstream, request, this.clientLeft.signal, callId));
    await this.whileAdmitted(async (signal) => {
      const response = await this.relay(upstream, request, signal);
      this.answer.end(signal.aborted && this.answer.isStream ? undefined : response);
    });
  }

  /** For a stream with no end of its own. It ends when the client leaves or loses access, or the server drains. */
  private async whileAdmitted(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const { ctx, confirm } = this.admitted;
    const ended = new AbortController();
    const end = () => ended.abort();
    if (ctx.request.signal.aborted) end();
    ctx.request.signal.addEventListener("abort", end);
    const timer = setInterval(() => void confirm().catch(end), CONFIRM_EVERY_MS);
    await work(ended.signal).finally(() => clearInterval(timer));
  }

  private async resume(callId: string): Promise<void> {
    const request = await this.admitted.openCalls.requestOf(callId);
    if (!request) throw new MessageFault(400, INVALID_REQUEST, "This stream cannot be resumed. Call again.");
    this.answer.openStream();
    this.answer.offerResumption(callId);
    await this.answerRequest(request, callId);
  }

  private async listen(): Promise<void> {
    this.requireConnection();
    const open = () => this.answer.openStream();
    await this.whileAdmitted((signal) => this.upstreamFor().listen(signal, open).catch(asFault));
    this.answer.end();
  }

  /** The attached session goes on, since the key's other connections share it. */
  private async disconnect(): Promise<void> {
    await this.admitted.connections.remove(this.requireConnection());
    await this.upstreamFor().close();
    this.answer.end();
  }

  private requireConnection(): NonNullable<Admitted["connection"]> {
    if (this.admitted.connection) return this.admitted.connection;
    this.reply.header("allow", "POST");
    throw new MessageFault(405, INVALID_REQUEST, "With no Mcp-Session-Id, only POST is served.");
  }

  private relay(server: HttpUpstream, request: JSONRPCRequest, signal: AbortSignal, callId?: string) {
    const { ctx, name, session, openCalls, waitSeconds, confirm } = this.admitted;
    const upstream: GatedServer["upstream"] = {
      request: async (sent, abandoned) => {
        // The agent may have lost the credential while its call waited.
        if (this.hasWaited) {
          await confirm().catch((error: unknown) => {
            throw new UpstreamRefusal(toApiError(error, ctx.log).message);
          });
        }
        return server.request(sent, abandoned);
      },
    };
    return relay({ name, upstream, session, openCalls, waitSeconds }, request, {
      signal,
      abortCancels: false,
      callId,
      notify: (message) => this.answer.notify(message),
      onWaiting: (waiting) => {
        this.hasWaited = true;
        if ((this.handshake?.protocolVersion ?? "") >= FIRST_RESUMABLE_VERSION)
          this.answer.offerResumption(waiting);
      },
    });
  }

  private upstreamFor(
    message?: JSONRPCMessage,
    onMessage = (other: JSONRPCMessage) => this.answer.notify(other),
  ): HttpUpstream {
    const { address, connection, connections } = this.admitted;
    return new HttpUpstream({
      ...address,
      hidesBearer: true,
      maxAnswerBytes: MAX_ANSWER_BYTES,
      headers: forwardedHeaders(this.reply.request.headers, message),
      handshake: this.handshake,
      onRenewal:
        connection &&
        (async (next) => parseExact(await connections.renew(connection, stringifyExact(next))) as Handshake),
      onRefusal: (status) => (this.answer.status = status),
      onMessage,
    });
  }
}

/** A 401 is not passed on, since the client would take it to be about its own key. */
function asFault(error: unknown): never {
  const { status = 502, rpcError } = error instanceof UpstreamRefusal ? error : {};
  throw new MessageFault(status === 401 ? 502 : status, rpcError?.code ?? INTERNAL_ERROR, messageOf(error));
}
