import { Pool } from "pg";
import pino from "pino";
import { readSettings } from "../../schema/settings";
import { Queryable } from "../../store/queries";
import { atEnd } from "../support";

export function setOutsiders(ws, settings) {
  return ws.owner.patch(`/v1/workspaces/${ws.id}/agent-access`, settings);
}

export function share(api, sessionId, scope, named = {}) {
  return api.post(`/v1/sessions/${sessionId}/share`, { scope, ...named });
}

/** A GraphQL answer's first error, such as "FORBIDDEN role". Undefined when it has none. */
export function firstRefusal({ errors }) {
  const { code, details } = errors?.[0].extensions ?? {};
  return code && [code, details?.reason_code].filter(Boolean).join(" ");
}

/** Runs one more part of the server in this process, to read the shared server's PostgreSQL. */
export async function serveBeside(ws, createServer) {
  const pool = new Pool({ connectionString: ws.server.databaseUrl });
  atEnd(() => pool.end());
  const statements = [];
  const store = new Queryable((statement) => (statements.push(statement.text), pool.query(statement)));
  const app = await createServer({ store, settings: readSettings(), log: pino({ level: "silent" }) });
  atEnd(() => app.close());
  return { url: await app.listen({ host: "127.0.0.1", port: 0 }), statements };
}
