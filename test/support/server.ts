import { atEnd } from "./cleanup";
import { launchServer, POSTGRES_URL, query } from "./launch";

function withSql(server) {
  return { ...server, sql: (text, values?) => query(server.databaseUrl, text, values) };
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
