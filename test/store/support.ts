import { execFileSync } from "node:child_process";
import { temporaryFolder } from "../server/support";
import { atEnd, ROOT } from "../support";
import { createDatabase, POSTGRES_URL } from "../support/launch";

/**
 * Runs the body of an async function, which has a new `store` with one connection, `sql`, `setStatement` and `given`,
 * and gives what it returns. It takes a process of its own, since the embedded database does not load under jest.
 */
export async function runAgainstStore(body: string, { given = null as unknown, postgresOptions = "" } = {}) {
  const database = POSTGRES_URL ? await createDatabase() : undefined;
  if (database) atEnd(database.drop);
  const script = `
    const { openStore, setStatement, sql } = require("./dist/store");
    const [dataDir, databaseUrl, given] = JSON.parse(process.argv[1]);
    openStore({ dataDir, databaseUrl, poolSize: 1 }, console).then(async (store) => {
      console.log(JSON.stringify(await (async () => { ${body} })()));
      await store.close();
    });`;
  const args = ["-e", script, JSON.stringify([temporaryFolder(), database?.url, given])];
  const env = { ...process.env, PGOPTIONS: postgresOptions };
  return JSON.parse(execFileSync(process.execPath, args, { cwd: ROOT, env, encoding: "utf8" }));
}
