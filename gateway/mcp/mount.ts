import { setTimeout as sleep } from "node:timers/promises";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { Gateway } from "../gateway";
import { MAX_RUNNER_BODY_BYTES } from "../limits";

/** How long a stopping server waits for calls whose clients have gone, so that their results are recorded. */
const ABANDONED_DRAIN_MS = 5_000;

type Handler = (request: FastifyRequest, reply: FastifyReply) => Promise<void>;

async function loadHandler(gateway: Gateway): Promise<Handler> {
  const { admit } = await import("./admit");
  const { Exchange } = await import("./exchange");
  const localGate = new (await import("./local-gate")).LocalGate(gateway);
  return async (request, reply) =>
    new Exchange(await admit(gateway, localGate, request, reply), reply).serve();
}

/** Serves each registered MCP server over Streamable HTTP, behind the gate. */
export function mountMcp(app: FastifyInstance, gateway: Gateway): void {
  // The MCP SDK would slow the start, so it is loaded at the first use.
  let handler: Promise<Handler> | undefined;
  const underWay = new Set<Promise<void>>();
  app.route({
    method: ["POST", "GET", "DELETE"],
    url: "/mcp/:name",
    exposeHeadRoute: false,
    bodyLimit: MAX_RUNNER_BODY_BYTES,
    async handler(request, reply) {
      const serving = (handler ??= loadHandler(gateway)).then((serve) => serve(request, reply));
      underWay.add(serving);
      await serving.finally(() => underWay.delete(serving));
      return reply;
    },
  });
  app.addHook("onClose", async () => {
    await Promise.race([Promise.allSettled(underWay), sleep(ABANDONED_DRAIN_MS, undefined, { ref: false })]);
  });
}
