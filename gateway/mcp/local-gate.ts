import { LRUCache } from "lru-cache";
import { GateClient } from "../../client/gate";
import { CountersignError, type Endpoint } from "../../client/http";
import type { GatedServer } from "../../client/mcp/tool-calls";
import { RequestContext } from "../../schema/context";
import { toApiError } from "../../schema/errors";
import { findOpenSession } from "../../subgraphs/sessions";
import type { Gateway } from "../gateway";
import { longPoll } from "../long-poll";
import { ROUTES } from "../rest/routes";
import { type PreparedRoute, prepareRoute } from "../rest/shim/mount";
import type { Route } from "../rest/shim/route";

const CALL_PATH = /^\/gate\/calls\/([^/]+)\//;
/** How long the database may be away. A result is held back no longer than this. */
const RETRY_MS = 5_000;

export interface SessionWanted {
  externalId: string;
  agentId: string | null;
  title: string;
}

export interface LocalSession {
  id: string;
  gate: GateClient;
  session: GatedServer["session"];
}

/** The gate's routes, run in this process: a call that is under way must still be reported while it drains. */
export class LocalGate {
  private readonly routes = new Map<string, PreparedRoute & { route: Route }>();
  /** By session, which is one key's. The gate checks a token at each use, so this only saves rows. */
  private readonly tokens = new LRUCache<string, string>({ max: 10_000 });

  constructor(private readonly gateway: Gateway) {}

  /** Starts or finds the caller's session. Its gate stops waiting when the context's signal aborts. */
  async open(ctx: RequestContext, wanted: SessionWanted): Promise<LocalSession> {
    const { id, token } = await this.attach(ctx, wanted);
    const send: Endpoint["send"] = (path, payload, { waitSeconds = 0 }) =>
      this.post(ctx, token, path, payload, waitSeconds).catch((error: unknown) => {
        if (error instanceof CountersignError) throw error;
        const { message, code, status } = toApiError(error, ctx.log);
        if (status === 401) this.tokens.delete(id);
        throw new CountersignError(message, code, status);
      });
    const gate = new GateClient({ url: ctx.settings.baseUrl, token, retryMs: RETRY_MS, send });
    const session: LocalSession["session"] = {
      connect: async () => ({ sessionId: id, gate }),
      record: (_gate, callId, attempt, result) =>
        gate.report(callId, attempt, result).catch((err: unknown) => {
          ctx.log.warn({ err, callId }, "a call ran, but its result was not recorded");
        }),
    };
    return { id, gate, session };
  }

  private async attach(ctx: RequestContext, { externalId, agentId, title }: SessionWanted) {
    const open = await findOpenSession(ctx.store, ctx.caller, externalId);
    const known = open && open.agentId === agentId && this.tokens.get(open.id);
    if (known) return { id: open.id, token: known };
    const fields = { external_id: externalId, agent_id: agentId, title };
    const attached = await this.route("/v1/attached-sessions").run(fields, ctx);
    const [id, token] = [String(attached.session_id), String(attached.gate_token)];
    this.tokens.set(id, token);
    return { id, token };
  }

  private async post(
    { services, request }: RequestContext,
    token: string,
    path: string,
    body: string | undefined,
    waitSeconds: number,
  ) {
    // A report goes through whatever has happened, but no call starts for a client that cannot be answered.
    if (path === "/gate/calls" && request.signal.aborted)
      throw new CountersignError("This Countersign server is stopping.", "STOPPING");
    const credential = { source: "header", secret: token } as const;
    const ctx = await RequestContext.create(services, { ...request, credential });
    const callId = CALL_PATH.exec(path)?.[1];
    const { route, readFields, run } = this.route(path.replace(CALL_PATH, "/gate/calls/{call_id}/"));
    const params = callId ? { call_id: callId } : {};
    const fields = await readFields({ body, params, query: {}, headers: {} }, ctx);
    const answer =
      route.longPoll && waitSeconds > 0
        ? await longPoll(route.longPoll, waitSeconds, ctx, (fresh) => run(fields, fresh))
        : await run(fields, ctx);
    return { cookies: [], body: answer };
  }

  private route(path: string): PreparedRoute & { route: Route } {
    let prepared = this.routes.get(path);
    if (!prepared) {
      const route = ROUTES.find((candidate) => candidate.method === "POST" && candidate.path === path);
      if (!route) throw new Error(`No route has the path ${path}.`);
      prepared = { ...prepareRoute(this.gateway, route), route };
      this.routes.set(path, prepared);
    }
    return prepared;
  }
}
