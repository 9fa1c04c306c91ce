import { randomUUID } from "node:crypto";
import type { FastifyInstance } from "fastify";
import type { ExecutionArgs, ExecutionResult } from "graphql";
import { type Context, makeServer } from "graphql-ws";
import type { Credential } from "../schema/authentication";
import { RequestContext } from "../schema/context";
import { ApiError, toApiError } from "../schema/errors";
import { bearerCredential, cookieCredential, isCrossSite } from "./authentication";
import type { Gateway } from "./gateway";
import type { PreparedOperation } from "./graph";
import { findOutage } from "./public-errors";
import { serveSockets, type SocketExtra, TRY_AGAIN_LATER } from "./socket-server";

type Params = Record<string, unknown> | undefined;
type Connection = Context<Params, SocketExtra>;
type Events = AsyncIterableIterator<ExecutionResult>;

interface Running {
  operation: PreparedOperation;
  connection: Connection;
}

export function mountGraphqlWs(app: FastifyInstance, { graph, services, limits, operations }: Gateway): void {
  function credentialOf({ connectionParams, extra: { request } }: Connection): Credential | null {
    const given = Object.entries(connectionParams ?? {}).find(
      ([name]) => name.toLowerCase() === "authorization",
    );
    const header = given?.[1] ?? request.headers.authorization;
    if (header !== undefined) return typeof header === "string" ? bearerCredential(header) : null;
    if (isCrossSite(request.headers, services.settings)) return null;
    return cookieCredential(request.headers, services.settings);
  }

  // Each operation looks the credential up anew: a socket may stay open for days.
  function contextFor(connection: Connection, signal: AbortSignal): Promise<RequestContext> {
    const credential = credentialOf(connection);
    return RequestContext.create(services, { id: randomUUID(), credential, fromOwnPage: false, signal });
  }

  /** After a fault of ours the socket closes, so that the client reconnects and resumes from its cursor. */
  function hangUp({ extra }: Connection, error: unknown): void {
    extra.socket.close(TRY_AGAIN_LATER, toApiError(error, services.log).code);
  }

  async function execute({ contextValue, variableValues }: ExecutionArgs): Promise<ExecutionResult> {
    const { operation, connection } = contextValue as Running;
    return contextFor(connection, AbortSignal.abort())
      .then((ctx) => graph.execute(operation, variableValues ?? {}, ctx))
      .catch((error: unknown) => ({ errors: [toApiError(error, services.log)] }));
  }

  async function subscribe({ contextValue, variableValues }: ExecutionArgs): Promise<Events> {
    const { operation, connection } = contextValue as Running;
    const stop = new AbortController();

    async function* follow(): AsyncGenerator<ExecutionResult> {
      try {
        const ctx = await contextFor(connection, stop.signal);
        limits.waits.hold(ctx.viewer, stop.signal);
        const opened = await graph.subscribe(operation, variableValues ?? {}, ctx);
        for await (const result of Symbol.asyncIterator in opened ? opened : [opened]) {
          const outage = findOutage(result.errors);
          if (outage) return hangUp(connection, outage);
          yield result;
        }
      } catch (error) {
        if (error instanceof ApiError && error.status < 500) yield { errors: [error] };
        else hangUp(connection, error);
      } finally {
        stop.abort();
      }
    }

    const results = follow();
    const events: Events = {
      next: () => results.next(),
      // A generator that sleeps would not hear of `return` until its next event.
      return: () => (stop.abort(), results.return(undefined)),
      [Symbol.asyncIterator]: () => events,
    };
    return events;
  }

  const protocol = makeServer<Params, SocketExtra>({
    async onConnect(connection) {
      try {
        return (await contextFor(connection, AbortSignal.abort())).viewer !== null;
      } catch (error) {
        hangUp(connection, error);
        return false;
      }
    },
    async onSubscribe(connection, _id, payload) {
      try {
        const key = credentialOf(connection)?.secret ?? "";
        limits.rate.take(key);
        const { query, operationName, variables: variableValues } = payload;
        const { socket } = connection.extra;
        const cost = operations.costOf(query, operationName);
        if (cost > 0) await limits.share.wait(key, cost, () => socket.readyState !== socket.OPEN);
        const contextValue: Running = { operation: operations.prepare(query, operationName), connection };
        const { document } = contextValue.operation;
        return { schema: graph.api, document, operationName, variableValues, contextValue };
      } catch (error) {
        return [toApiError(error, services.log)];
      }
    },
    execute,
    subscribe,
  });
  const closeSockets = serveSockets(app.server, protocol, services);
  app.addHook("preClose", async () => closeSockets());
}
