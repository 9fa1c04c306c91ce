import { Client } from "pg";
import pino from "pino";
import { readSettings } from "../../settings";
import { createDataSource } from "../../store/open";
import { Store } from "../../store/store";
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
  const log = pino({ level: "silent" });
  const dataSource = await createDataSource({ connectionString: ws.server.databaseUrl }, log).initialize();
  atEnd(() => dataSource.destroy());
  const pool = dataSource.driver.master;
  const statements = [];
  pool.on("acquire", (client) => {
    client.query = (statement, ...rest) => {
      // A repository's statement has a parameter for each id.
      statements.push(
        (statement.text ?? statement).replace(/IN \([$\d, ]+\)/g, "IN (…)").replace(/\$\d+/g, "?"),
      );
      return Client.prototype.query.call(client, statement, ...rest);
    };
  });
  const app = await createServer({ store: new Store({ dataSource, pool }), settings: readSettings(), log });
  atEnd(() => app.close());
  return { url: await app.listen({ host: "127.0.0.1", port: 0 }), statements };
}
