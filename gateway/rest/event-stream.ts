import { once } from "node:events";
import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { FastifyInstance } from "fastify";
import { type ExecutionResult, parse } from "graphql";
import { toRefusal } from "../../schema/errors";
import type { Gateway } from "../gateway";
import { STALLED_SUBSCRIBER_MS } from "../limits";

const KEEP_ALIVE_MS = 15_000;

const SUBSCRIPTION = `subscription ($sessionId: ID!, $after: String) {
  event: sessionEvents(sessionId: $sessionId, after: $after) {
    cursor type session_id: sessionId turn_id: turnId attempt_id: attemptId occurred_at: occurredAt data
  }
}`;

function frame({ data, errors }: ExecutionResult): string {
  if (errors) throw errors[0];
  const { cursor, type, ...envelope } = data?.event as { cursor: string; type: string };
  return `id: ${cursor}\nevent: ${type.toLowerCase()}\ndata: ${JSON.stringify({ schema_version: 1, ...envelope })}\n\n`;
}

async function send(events: AsyncGenerator<ExecutionResult>, response: ServerResponse): Promise<void> {
  for await (const event of events) {
    if (response.write(frame(event))) continue;
    const drained = once(response, "drain", { signal: AbortSignal.timeout(STALLED_SUBSCRIBER_MS) });
    if (!(await drained.catch(() => false))) return void response.destroy();
  }
}

/** The `sessionEvents` subscription as server-sent events. */
export function mountEventStream(app: FastifyInstance, gateway: Gateway): void {
  const operation = gateway.graph.prepare(parse(SUBSCRIPTION));
  app.get<{ Params: { sessionId: string } }>("/v1/sessions/:sessionId/events", async (request, reply) => {
    const ctx = (await gateway.contextFor(request)).fork(gateway.waitSignal(reply));
    const variables = { sessionId: request.params.sessionId, after: request.headers["last-event-id"] };
    const events = await gateway.graph.subscribe(operation, variables, ctx);
    if (!(Symbol.asyncIterator in events)) throw events.errors?.[0];

    reply.headers({ "content-type": "text/event-stream; charset=utf-8", "x-accel-buffering": "no" }).hijack();
    reply.raw.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders).flushHeaders();
    const keepAlive = setInterval(() => reply.raw.write(": keep-alive\n\n"), KEEP_ALIVE_MS);
    // The headers have gone, so a fault can only be logged. The client resumes with Last-Event-ID.
    await send(events, reply.raw).catch((error: unknown) => toRefusal(error, ctx.log));
    clearInterval(keepAlive);
    reply.raw.end();
  });
}
