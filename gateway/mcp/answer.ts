import { randomUUID } from "node:crypto";
import type { OutgoingHttpHeaders } from "node:http";
import type { JSONRPCMessage } from "@modelcontextprotocol/client";
import type { FastifyReply } from "fastify";
import { stringifyExact } from "../../client/exact-json";

/** The most that one answer of a server may hold, and that may wait for a slow client. */
export const MAX_ANSWER_BYTES = 64 * 1024 * 1024;
const KEEP_ALIVE_MS = 15_000;
/** The official client tries twice, so this lets a restart take up to twice as long. */
const RECONNECT_MS = 3_000;

/** One HTTP answer. It is plain JSON, which can carry any status, unless something has to go ahead of it. */
export class Answer {
  status = 200;
  private keepAlive?: NodeJS.Timeout;

  constructor(private readonly reply: FastifyReply) {}

  get isStream(): boolean {
    return this.keepAlive !== undefined;
  }

  openStream(): void {
    if (this.isStream) return;
    const { reply } = this;
    reply.headers({ "content-type": "text/event-stream", "x-accel-buffering": "no" }).hijack();
    reply.raw.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders).flushHeaders();
    this.keepAlive = setInterval(() => this.write(": keep-alive\n\n"), KEEP_ALIVE_MS);
  }

  /** A client that takes only JSON gets only the answer. */
  notify(message: JSONRPCMessage): void {
    if (this.acceptsStream()) this.write(`data: ${stringifyExact(message)}\n\n`);
  }

  /** Gives the client an event id by which to come back for the call, should the stream break. */
  offerResumption(callId: string): void {
    if (this.acceptsStream()) this.write(`id: ${callId}/${randomUUID()}\nretry: ${RECONNECT_MS}\ndata:\n\n`);
  }

  end(message?: object): void {
    if (!this.isStream) {
      if (message) this.reply.type("application/json");
      return void this.reply.code(this.status).send(message && stringifyExact(message));
    }
    clearInterval(this.keepAlive);
    this.reply.raw.end(message && `data: ${stringifyExact(message)}\n\n`);
  }

  private acceptsStream(): boolean {
    return /text\/event-stream|\*\/\*/i.test(this.reply.request.headers.accept ?? "*/*");
  }

  private write(text: string): void {
    const { raw } = this.reply;
    if (raw.writableEnded || raw.destroyed) return;
    this.openStream();
    if (raw.writableLength > MAX_ANSWER_BYTES) raw.destroy();
    else raw.write(text);
  }
}

export function callIdOf(eventId: string): string {
  return eventId.replace(/\/.*/s, "");
}
