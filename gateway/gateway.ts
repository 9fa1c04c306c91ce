import type { FastifyReply, FastifyRequest } from "fastify";
import { isRunner } from "../schema/access/viewer";
import type { Credential } from "../schema/authentication";
import { RequestContext, type Services } from "../schema/context";
import { forbidden } from "../schema/errors";
import { ClientOperations } from "./client-operations";
import { bearerCredential, cookieCredential, isCrossSite } from "./authentication";
import type { Graph } from "./graph";
import { FairShare } from "./limits/fair-share";
import { QueryLimits } from "./limits/query";
import { RateLimit } from "./limits/rate";
import { WaitLimit } from "./limits/waits";
import { MONITORING_PATHS } from "./monitoring/routes";

/** An agent makes many more requests than a person or a script, and must not be held up. */
const RUNNER_REQUEST_WEIGHT = 0.1;

/** What the gateway's ways in (GraphQL, graphql-ws and the shim) have in common. */
export class Gateway {
  readonly limits: { rate: RateLimit; waits: WaitLimit; queries: QueryLimits; share: FairShare };
  readonly operations: ClientOperations;
  private readonly waiting = new Set<AbortController>();
  private readonly drained = new AbortController();

  constructor(
    readonly services: Services,
    readonly graph: Graph,
  ) {
    const { settings } = services;
    this.limits = {
      rate: new RateLimit(settings.RATE_LIMIT_PER_SECOND),
      share: new FairShare(),
      waits: new WaitLimit(settings.MAX_SUBSCRIPTIONS),
      queries: new QueryLimits(graph.api, settings.MAX_QUERY_COST),
    };
    this.operations = new ClientOperations(graph, this.limits.queries);
  }

  /** Applies the rate limit, before the body is read or the database asked. */
  admit(request: FastifyRequest): void {
    const { url } = request;
    if (MONITORING_PATHS.includes(url)) return;
    const credential = this.credentialOf(request);
    const isRunners = credential && (url.startsWith("/gate/") || url.startsWith("/worker/"));
    this.limits.rate.take(
      credential?.secret ?? `address ${request.ip}`,
      isRunners ? RUNNER_REQUEST_WEIGHT : 1,
    );
  }

  async contextFor(request: FastifyRequest): Promise<RequestContext> {
    const { headers } = request;
    const { settings } = this.services;
    const credential = this.credentialOf(request);
    const fromOwnPage = headers["x-requested-with"] !== undefined && !isCrossSite(headers, settings);
    if (credential?.source === "cookie" && !fromOwnPage && !["GET", "HEAD"].includes(request.method)) {
      throw forbidden(
        "cross_site",
        "With the login cookie, send the header X-Requested-With, from this site.",
      );
    }
    if (credential && request.url.startsWith("/gate/")) await this.limits.share.stagger(credential.secret);
    const ctx = await RequestContext.create(this.services, {
      id: request.id,
      credential,
      fromOwnPage,
      ipAddress: request.ip,
      clientHasLeft: () => request.socket.destroyed,
      signal: this.drained.signal,
    });
    // Otherwise each made-up credential would bring an allowance of its own.
    if (credential && !ctx.viewer) this.limits.rate.take(`address ${request.ip}`);
    if (credential && isRunner(ctx.viewer)) this.limits.share.noteAgent(credential.secret);
    return ctx;
  }

  /** Holds a costly request back while its caller has had their share. */
  async awaitTurn(
    request: FastifyRequest,
    { viewer, request: { credential } }: RequestContext,
    costMs: number,
  ): Promise<void> {
    if (costMs === 0) return;
    const key = viewer && credential ? credential.secret : `address ${request.ip}`;
    await this.limits.share.wait(key, costMs, () => request.socket.destroyed);
  }

  /** The context for a stream or long poll, whose signal aborts when the client leaves or the server drains. */
  forWaiting(ctx: RequestContext, reply: FastifyReply): RequestContext {
    if (this.drained.signal.aborted || reply.raw.destroyed) return ctx.fork({ signal: AbortSignal.abort() });
    const controller = new AbortController();
    this.limits.waits.hold(ctx.viewer, controller.signal);
    this.waiting.add(controller);
    reply.waited = true;
    reply.raw.once("close", () => {
      this.waiting.delete(controller);
      // The default reason is an error, whose stack would keep the whole request in memory.
      controller.abort("closed");
    });
    return ctx.fork({ signal: controller.signal });
  }

  /** Ends every stream and long poll, so that their clients go on with another replica. */
  drain(): void {
    this.drained.abort();
    for (const controller of this.waiting) controller.abort();
  }

  private credentialOf({ headers }: FastifyRequest): Credential | null {
    const { authorization } = headers;
    return authorization === undefined
      ? cookieCredential(headers, this.services.settings)
      : bearerCredential(authorization);
  }
}
