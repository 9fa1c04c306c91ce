import { once } from "node:events";
import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { FastifyInstance } from "fastify";
import { type ExecutionResult, parse } from "graphql";
import type { RequestContext } from "../../schema/context";
import { toApiError } from "../../schema/errors";
import type { Gateway } from "../gateway";
import { limitsHit } from "../monitoring/metrics";
import { inWireNames } from "./shim/errors";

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

/** Reads no further than the client does, and drops one that stops. It can resume from its last event. */
async function send(
  events: AsyncGenerator<ExecutionResult>,
  response: ServerResponse,
  ctx: RequestContext,
): Promise<void> {
  const { signal } = ctx.request;
  for await (const event of events) {
    if (response.write(frame(event))) continue;
    const stalled = setTimeout(() => {
      limitsHit.inc({ limit: "stalled_subscriber" });
      response.destroy();
    }, ctx.settings.STALLED_SUBSCRIBER_SECONDS * 1000);
    const drained = await once(response, "drain", { signal }).catch(() => null);
    clearTimeout(stalled);
    if (!drained) return void response.destroy();
  }
}

/** The `sessionEvents` subscription as server-sent events. */
export function mountEventStream(app: FastifyInstance, gateway: Gateway): void {
  const operation = gateway.graph.prepare(parse(SUBSCRIPTION));
  app.get<{ Params: { sessionId: string } }>("/v1/sessions/:sessionId/events", async (request, reply) => {
    const ctx = gateway.forWaiting(await gateway.contextFor(request), reply);
    const variables = { sessionId: request.params.sessionId, after: request.headers["last-event-id"] };
    const events = await gateway.graph.subscribe(operation, variables, ctx);
    if (!(Symbol.asyncIterator in events))
      throw inWireNames(toApiError(events.errors?.[0], ctx.log), () => "Last-Event-ID");

    reply.headers({ "content-type": "text/event-stream; charset=utf-8", "x-accel-buffering": "no" }).hijack();
    reply.raw.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders).flushHeaders();
    const keepAlive = setInterval(() => reply.raw.write(": keep-alive\n\n"), KEEP_ALIVE_MS);
    // The headers have gone, so a fault can only be logged. The client resumes with Last-Event-ID.
    await send(events, reply.raw, ctx).catch((error: unknown) => toApiError(error, ctx.log));
    clearInterval(keepAlive);
    reply.raw.end();
  });
}
