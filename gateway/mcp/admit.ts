import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { messageOf } from "../../client/http";
import { DEFAULT_WAIT_SECONDS } from "../../client/mcp/upstream";
import { readCredential } from "../../client/upstream-credential";
import { isCaller } from "../../schema/access";
import { RequestContext } from "../../schema/context";
import { ApiError, forbidden, invalid } from "../../schema/errors";
import { reachMcpServer } from "../../subgraphs/agents";
import { assertReplaceable, McpCallRows, type McpConnection, McpConnections } from "../../subgraphs/sessions";
import type { Gateway } from "../gateway";
import type { LocalGate, LocalSession } from "./local-gate";
import { StoredCalls } from "./stored-calls";

const SECONDS = "must be a number of seconds from 0 to 3600";
const addressOptions = z.strictObject(
  {
    agent: z.string().trim().min(1, "must be an agent's slug").optional(),
    wait_seconds: z.coerce.number(SECONDS).min(0, SECONDS).max(3600, SECONDS).default(DEFAULT_WAIT_SECONDS),
  },
  "The address takes only agent and wait_seconds. Send the key as a bearer token.",
);

/** Who is asking which server, and in which sessions. */
export interface Admitted extends LocalSession {
  /** Its signal aborts when the client leaves or the server drains. */
  ctx: RequestContext;
  name: string;
  waitSeconds: number;
  address: { url: URL; bearer?: string };
  connections: McpConnections;
  /** Absent in the protocol's stateless versions, and before `initialize`. */
  connection?: McpConnection;
  openCalls: StoredCalls;
  /** Throws unless the key would still be let in, and to the same address with the same credential. */
  confirm(): Promise<void>;
}

export async function admit(
  gateway: Gateway,
  localGate: LocalGate,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<Admitted> {
  const ctx = gateway.forWaiting(await gateway.contextFor(request), reply);
  const { settings, store, viewer } = ctx;
  const { origin } = request.headers;
  if (origin !== undefined && origin !== settings.baseUrl && !settings.CORS_ORIGINS.includes(origin))
    throw forbidden("cross_site", "A page of another site may use /mcp only if CORS_ORIGINS lists it.");
  const key = isCaller(viewer) && viewer.keyId && ctx.request.credential?.secret;
  if (!key) {
    reply.header("www-authenticate", 'Bearer realm="Countersign"');
    throw new ApiError("UNAUTHORIZED", "Send a valid Countersign key as a bearer token. /mcp has no OAuth.");
  }
  const options = addressOptions.safeParse({ ...(request.query as object) });
  if (!options.success)
    throw invalid(...options.error.issues.map(({ path, message }) => ({ path: path.join("."), message })));

  const { name } = request.params as { name: string };
  const { server, agentId, releaseId } = await reachMcpServer(ctx, name, options.data.agent);
  const credential = await readCredential(settings.COUNTERSIGN_SECRETS_DIR, server.credentialRef).catch(
    (error: unknown) => {
      ctx.log.warn(messageOf(error));
      const message = "The gateway cannot read this MCP server's credential in its COUNTERSIGN_SECRETS_DIR.";
      throw new ApiError("BACKEND_UNAVAILABLE", message);
    },
  );

  const owner = `mcp ${viewer.keyId} ${name} ${agentId}`;
  const connections = new McpConnections(store, owner);
  const connection = await findConnection(ctx, connections, request.headers["mcp-session-id"]);
  // A session keeps its release for life, so a new release needs a new one.
  const externalId = `${owner} ${releaseId}`;
  const local = await localGate.open(ctx, { externalId, agentId, title: `MCP: ${name}` });
  if (connection && connection.sessionId !== local.id) await connections.moveTo(connection, local.id);
  return {
    ...local,
    ctx,
    name,
    waitSeconds: options.data.wait_seconds,
    address: { url: new URL(server.url), bearer: credential.value },
    connections,
    connection,
    openCalls: new StoredCalls(new McpCallRows(store, local.id), key, connection?.id),
    async confirm() {
      const now = await reachMcpServer(
        await RequestContext.create(ctx.services, ctx.request),
        name,
        options.data.agent,
      );
      if (now.server.url !== server.url || now.server.credentialRef !== server.credentialRef)
        throw new ApiError("NOT_FOUND", "The MCP server's registration has changed.");
    },
  };
}

async function findConnection(
  { store, caller }: RequestContext,
  connections: McpConnections,
  id: string | string[] | undefined,
): Promise<McpConnection | undefined> {
  if (id === undefined) return undefined;
  const connection = await connections.find(String(id));
  if (!connection) throw new ApiError("NOT_FOUND", "No such MCP session. Initialize another.");
  await assertReplaceable(store, caller, connection.sessionId);
  return connection;
}
