import type { FastifyReply, FastifyRequest } from "fastify";
import { RequestContext, type Services } from "../schema/context";
import { forbidden } from "../schema/errors";
import { bearerCredential, cookieCredential, isCrossSite } from "./credentials";
import type { Graph } from "./graph";

/** What the gateway's ways in (GraphQL, graphql-ws and the shim) have in common. */
export class Gateway {
  private readonly waiting = new Set<AbortController>();
  private readonly drained = new AbortController();

  constructor(
    readonly services: Services,
    readonly graph: Graph,
  ) {}

  async contextFor(request: FastifyRequest): Promise<RequestContext> {
    const { headers } = request;
    const { settings } = this.services;
    const credential =
      headers.authorization === undefined
        ? cookieCredential(request.cookies, settings)
        : bearerCredential(headers.authorization);
    const fromOwnPage = headers["x-requested-with"] !== undefined && !isCrossSite(headers, settings);
    if (credential?.source === "cookie" && !fromOwnPage && !["GET", "HEAD"].includes(request.method)) {
      throw forbidden(
        "cross_site",
        "With the login cookie, send the header X-Requested-With, from this site.",
      );
    }
    return RequestContext.create(this.services, {
      id: request.id,
      credential,
      fromOwnPage,
      signal: this.drained.signal,
    });
  }

  /** For a stream or long poll: aborts when the client leaves or the server drains. */
  waitSignal(reply: FastifyReply): AbortSignal {
    const controller = new AbortController();
    if (this.drained.signal.aborted || reply.raw.destroyed) return AbortSignal.abort();
    this.waiting.add(controller);
    reply.raw.once("close", () => {
      this.waiting.delete(controller);
      controller.abort();
    });
    return controller.signal;
  }

  /** Ends every stream and long poll, so that their clients go on with another replica. */
  drain(): void {
    this.drained.abort();
    for (const controller of this.waiting) controller.abort();
  }
}
