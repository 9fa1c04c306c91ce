import type { FastifyInstance, FastifyRequest, RouteHandlerMethod } from "fastify";
import type { GraphQLError } from "graphql";
import type { RequestContext } from "../../../schema/context";
import { ApiError, toApiError } from "../../../schema/errors";
import { sendCookie } from "../../authentication";
import type { Gateway } from "../../gateway";
import { parseJson } from "../../json-body";
import { costOfBody, giveWay } from "../../limits/fair-share";
import { longPoll } from "../../long-poll";
import { compileRoute } from "./compile";
import { inWireNames } from "./errors";
import type { Route, WireObject } from "./route";

type RouteRequest = Pick<FastifyRequest, "body" | "query" | "params" | "headers">;

export interface PreparedRoute {
  /** Checks a request, and gives its fields under their wire names. */
  readFields: (request: RouteRequest, ctx: RequestContext) => Promise<WireObject>;
  run: (fields: WireObject, ctx: RequestContext) => Promise<WireObject>;
}

export function prepareRoute({ graph }: Gateway, route: Route): PreparedRoute {
  const { document, request: requestShape, response, wirePath } = compileRoute(route, graph.api);
  const operation = graph.prepare(document);

  async function readFields(request: RouteRequest, ctx: RequestContext): Promise<WireObject> {
    try {
      const sent = requestShape.hasBody ? parseJson(request.body) : { ...(request.query as WireObject) };
      return requestShape.read(sent, request.params as WireObject, request.headers["idempotency-key"]);
    } catch (fault) {
      // Someone who may not use the route learns that, and nothing about its body.
      await graph.rootRule(operation)?.checkViewer(ctx);
      throw fault;
    }
  }

  const isSkipped = ({ extensions, path = [] }: GraphQLError): boolean =>
    route.skipsForbiddenFields === true && extensions.code === "FORBIDDEN" && path.length > 1;

  async function run(fields: WireObject, ctx: RequestContext): Promise<WireObject> {
    const { data, errors } = await graph.execute(operation, requestShape.variables(fields), ctx);
    const error = errors?.find((candidate) => !isSkipped(candidate));
    if (error) throw inWireNames(toApiError(error, ctx.log), wirePath);
    const answer = response.convert(data);
    if (answer === null) throw new ApiError("NOT_FOUND", "Nothing has that id.");
    return answer as WireObject;
  }

  return { readFields, run };
}

function createHandler(gateway: Gateway, route: Route): RouteHandlerMethod {
  const { readFields, run } = prepareRoute(gateway, route);
  return async (request, reply) => {
    const ctx = await gateway.contextFor(request);
    const cost = costOfBody(request.body, route.path === "/gate/calls");
    const awaitTurn = (): Promise<void> => gateway.awaitTurn(request, ctx, cost);
    await awaitTurn();
    const fields = await readFields(request, ctx);
    await giveWay(cost);
    const waitSeconds = Number(fields.wait_seconds ?? 0);
    const poll = (fresh: RequestContext): Promise<WireObject> => run(fields, fresh);
    const answer =
      route.longPoll && waitSeconds > 0
        ? await longPoll(route.longPoll, waitSeconds, gateway.forWaiting(ctx, reply), poll, awaitTurn)
        : await run(fields, ctx);
    sendCookie(ctx, reply);
    return reply.code(route.status ?? 200).send(route.status === 204 ? undefined : answer);
  };
}

export function mountRoutes(app: FastifyInstance, gateway: Gateway, routes: Route[]): void {
  for (const route of routes) {
    // Preparing every route would slow the start, so each is prepared at its first use.
    let handler: RouteHandlerMethod | undefined;
    app.route({
      method: route.method,
      url: route.path.replace(/\{(\w+)\}/g, ":$1"),
      bodyLimit: route.maxBodyBytes,
      handler: (request, reply) => (handler ??= createHandler(gateway, route)).call(app, request, reply),
    });
  }
}
