// What the last release published and stored. `npm run record-release` writes it.
// The keys and passwords in it open only the workspace that was made to be recorded.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support";
import { query } from "../support/launch";

export const CONTRACTS = ["schema.graphql", "openapi.json"];
/** The recorded answers hold links, so they are recorded and checked under one address. */
export const PUBLIC_URL = "http://countersign.example";

const pathOf = (name) => join(ROOT, "test/fixtures/released", name);

export const released = (name) => readFileSync(pathOf(name), "utf8");
export const current = (name) => readFileSync(join(ROOT, "schema", name), "utf8");
export const record = (name, text) => writeFileSync(pathOf(name), text);

// In a process of its own, since PGlite does not load under jest.
const LOAD_EMBEDDED = `
  const database = new (require("@electric-sql/pglite").PGlite)(process.argv[1]);
  database.exec(require("node:fs").readFileSync(0, "utf8")).then(() => database.close());`;

/** Fills an empty database or data folder as the release left it: its tables, its migrations and its rows. */
export async function loadReleasedData({ databaseUrl, dataDir }, moreSql = "") {
  const input = `${released("data.sql")}\nSET search_path = public;\n${moreSql}`;
  if (databaseUrl) await query(databaseUrl, input);
  else execFileSync(process.execPath, ["-e", LOAD_EMBEDDED, join(dataDir, "database")], { cwd: ROOT, input });
}

/** Every row of every table, as text. */
export async function tablesOf(databaseUrl) {
  const names = await query(databaseUrl, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  const tables = {};
  for (const { tablename } of names) {
    const rows = await query(databaseUrl, `SELECT each::text FROM ${tablename} each ORDER BY 1`);
    tables[tablename] = rows.map(({ each }) => each);
  }
  return tables;
}
