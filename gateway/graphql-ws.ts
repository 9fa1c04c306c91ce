import { randomUUID } from "node:crypto";
import type { FastifyInstance } from "fastify";
import { type ExecutionArgs, type ExecutionResult, GraphQLError, parse, validate } from "graphql";
import type { Context, SubscribePayload } from "graphql-ws";
import { type Extra, useServer } from "graphql-ws/use/ws";
import { LRUCache } from "lru-cache";
import { WebSocketServer } from "ws";
import type { Credential } from "../schema/access";
import { RequestContext } from "../schema/context";
import { Refusal, toRefusal } from "../schema/errors";
import { bearerCredential, cookieCredential, isCrossSite } from "./credentials";
import type { Gateway } from "./gateway";
import type { PreparedOperation } from "./graph";
import { MAX_BODY_BYTES } from "./limits";

type Connection = Context<Record<string, unknown> | undefined, Extra>;

interface Running {
  operation: PreparedOperation;
  ctx: RequestContext;
  stop: AbortController;
  socket: Extra["socket"];
}

const TRY_AGAIN_LATER = 1013;

export function mountGraphqlWs(app: FastifyInstance, { graph, services }: Gateway): void {
  const operations = new LRUCache<string, PreparedOperation>({ max: 200 });

  function credentialOf({ connectionParams, extra: { request } }: Connection): Credential | null {
    const given = Object.entries(connectionParams ?? {}).find(
      ([name]) => name.toLowerCase() === "authorization",
    );
    const header = given?.[1] ?? request.headers.authorization;
    if (header !== undefined) return bearerCredential(String(header));
    if (isCrossSite(request.headers, services.settings)) return null;
    return cookieCredential(app.parseCookie(request.headers.cookie ?? ""), services.settings);
  }

  // Each operation looks the credential up anew: a socket may stay open for days.
  function contextFor(connection: Connection, signal: AbortSignal): Promise<RequestContext> {
    const credential = credentialOf(connection);
    return RequestContext.create(services, { id: randomUUID(), credential, fromOwnPage: false, signal });
  }

  function prepare({ query, operationName }: SubscribePayload): PreparedOperation {
    const key = `${operationName} ${query}`;
    const known = operations.get(key);
    if (known) return known;
    try {
      const document = parse(query);
      const [fault] = validate(graph.api, document);
      if (fault) throw fault;
      const operation = graph.prepare(document, operationName ?? undefined);
      operations.set(key, operation);
      return operation;
    } catch (error) {
      throw error instanceof GraphQLError ? new Refusal("BAD_REQUEST", error.message) : error;
    }
  }

  /** A stream that fails closes its socket, so that the client reconnects and resumes from its cursor. */
  async function subscribe({
    contextValue,
    variableValues,
  }: ExecutionArgs): Promise<AsyncIterableIterator<ExecutionResult> | ExecutionResult> {
    const { operation, ctx, stop, socket } = contextValue as Running;
    const stream = await graph.subscribe(operation, variableValues ?? {}, ctx);
    if (!(Symbol.asyncIterator in stream)) return stream;
    const events: AsyncIterableIterator<ExecutionResult> = {
      next: () =>
        stream.next().catch((error: unknown) => {
          socket.close(TRY_AGAIN_LATER, toRefusal(error, ctx.log).code);
          return { done: true, value: undefined };
        }),
      return() {
        stop.abort();
        return stream.return(undefined);
      },
      [Symbol.asyncIterator]: () => events,
    };
    return events;
  }

  const sockets = new WebSocketServer({ server: app.server, path: "/graphql", maxPayload: MAX_BODY_BYTES });
  const server = useServer(
    {
      async onConnect(connection) {
        try {
          return (await contextFor(connection, AbortSignal.abort())).viewer !== null;
        } catch (error) {
          connection.extra.socket.close(TRY_AGAIN_LATER, toRefusal(error, services.log).code);
          return false;
        }
      },
      async onSubscribe(connection, _id, payload) {
        try {
          const operation = prepare(payload);
          const stop = new AbortController();
          const ctx = await contextFor(connection, stop.signal);
          const contextValue: Running = { operation, ctx, stop, socket: connection.extra.socket };
          const { operationName, variables: variableValues } = payload;
          return {
            schema: graph.api,
            document: operation.document,
            operationName,
            variableValues,
            contextValue,
          };
        } catch (error) {
          return [toRefusal(error, services.log)];
        }
      },
      execute({ contextValue, variableValues }) {
        const { operation, ctx } = contextValue as Running;
        return graph.execute(operation, variableValues ?? {}, ctx);
      },
      subscribe,
    },
    sockets,
  );
  // graphql-ws would print the HTTP server's errors, such as a port in use, with their stack.
  sockets.removeAllListeners("error").on("error", () => {});
  app.addHook("preClose", async () => server.dispose());
}
