import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { atEnd } from "./cleanup";
import { launchServer, POSTGRES_URL, query, sqlSocket } from "./launch";

async function queryEmbedded(dataDir, text, values) {
  const sent = request({ socketPath: sqlSocket(dataDir), method: "POST" }).end(
    JSON.stringify({ text, values }),
  );
  const { rows, message } = await json((await once(sent, "response"))[0]);
  if (message) throw new Error(message);
  return rows;
}

function withSql(server) {
  const { databaseUrl, dataDir } = server;
  const sql = (text, values?) =>
    databaseUrl ? query(databaseUrl, text, values) : queryEmbedded(dataDir, text, values);
  return {
    ...server,
    sql,
    /** Brings one of a request's deadlines forward to now: `expires_at`, `auto_approve_at` or `run_deadline`. */
    reachDeadline: (requestId, column) =>
      sql(`UPDATE calls SET ${column} = now() WHERE id = $1`, [requestId]),
  };
}

export function sharedServer() {
  return withSql(JSON.parse(process.env.SHARED_TEST_SERVER));
}

/** A server of the test's own, for other settings or for killing. It goes when the test file ends. */
export async function startServer(options?) {
  const server = await launchServer(options);
  atEnd(server.remove);
  return withSql(server);
}

/** For what needs several connections or processes, which the embedded store does not have. */
export const onPostgres = POSTGRES_URL ? describe : describe.skip;
