import type { IncomingMessage, Server as HttpServer } from "node:http";
import { CloseCode, handleProtocols, type Server } from "graphql-ws";
import { type ServerOptions, type WebSocket, WebSocketServer } from "ws";
import type { Services } from "../schema/context";
import { toApiError } from "../schema/errors";
import { hasInexactNumber, INEXACT_NUMBER } from "./inexact-numbers";
import { MAX_BODY_BYTES } from "./limits";
import { limitsHit, openSockets } from "./monitoring/metrics";

export interface SocketExtra {
  socket: WebSocket;
  request: IncomingMessage;
}

const GOING_AWAY = 1001;
/** graphql-ws clients reconnect after this code. */
export const TRY_AGAIN_LATER = 1013;

/** Pings wait behind the events, so only a client that has read them all can send this one's number back. */
function dropWhenStalled(socket: WebSocket, seconds: number): void {
  let awaited: string | null = null;
  socket.on("pong", (data) => (awaited = String(data) === awaited ? null : awaited));
  const timer = setInterval(() => {
    if (awaited === null) return socket.ping((awaited = String(Math.random())));
    limitsHit.inc({ limit: "stalled_subscriber" });
    socket.terminate();
  }, seconds * 1000);
  socket.once("close", () => clearInterval(timer));
}

/** A client that sends without reading would otherwise pile its answers up in our memory. */
function readOnlyWhileDraining({ socket, request }: SocketExtra): void {
  const pauseIfFull = (): void => (request.socket.writableNeedDrain ? socket.pause() : undefined);
  socket.on("message", pauseIfFull).on("ping", pauseIfFull);
  request.socket.on("drain", () => socket.resume());
}

/**
 * Carries graphql-ws over WebSockets at /graphql, and returns the function that closes them all.
 * The library's own adapter has no limits, and prints a stack for each fault of a client's.
 */
export function serveSockets(
  http: HttpServer,
  protocol: Server<SocketExtra>,
  services: Services,
): () => void {
  const { settings, log } = services;
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_BODY_BYTES,
    closeTimeout: 2000,
    handleProtocols,
  } as ServerOptions);

  function accept(socket: WebSocket, request: IncomingMessage): void {
    // ws has closed the socket already, with the code for the fault.
    socket.on("error", ({ message }) => log.info({ cause: message }, "closed a WebSocket"));
    if (sockets.clients.size > settings.MAX_SOCKETS) {
      limitsHit.inc({ limit: "sockets" });
      return socket.close(TRY_AGAIN_LATER, `This server holds at most ${settings.MAX_SOCKETS} WebSockets.`);
    }
    const fail = (error: unknown): void =>
      socket.close(CloseCode.InternalServerError, toApiError(error, log).code);
    const closed = protocol.opened(
      {
        protocol: socket.protocol,
        // A subscription reads no further until its event has left. A failed write ends in "close".
        send: (data) => new Promise((resolve) => socket.send(data, () => resolve())),
        close: (code, reason) => socket.close(code, reason),
        onMessage: (handle) =>
          socket.on("message", (data) => {
            if (hasInexactNumber(String(data)))
              socket.close(CloseCode.BadRequest, `A number ${INEXACT_NUMBER}`);
            else handle(String(data)).catch(fail);
          }),
      },
      { socket, request },
    );
    openSockets.inc();
    socket.once("close", (code, reason) => {
      openSockets.dec();
      closed(code, String(reason)).catch(fail);
    });
    dropWhenStalled(socket, settings.STALLED_SUBSCRIBER_SECONDS);
    readOnlyWhileDraining({ socket, request });
  }

  sockets.shouldHandle = ({ url = "" }) => /^\/graphql\/?(\?|$)/.test(url);
  http.on("upgrade", (request, socket, head) => sockets.handleUpgrade(request, socket, head, accept));
  return () => {
    sockets.close();
    for (const socket of sockets.clients) socket.close(GOING_AWAY, "The server is stopping.");
  };
}
