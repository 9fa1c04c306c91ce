// `npm run record-release`, which needs TEST_DATABASE_URL, pg_dump and bubblewrap. Run it only to make a release.
import { execFileSync } from "node:child_process";
import { newWorkspace, startServer } from "../support";
import { populate } from "./populate";
import { CONTRACTS, current, PUBLIC_URL, record, tablesOf } from "./released";

const PSQL_ONLY_OR_COMMENT = /^\\(un)?restrict .*\n|^\n*--\n-- .*\n--\n/gm;

test("records the contracts, a database with a row in every table, and what the API says of it", async () => {
  const server = await startServer({ env: { PUBLIC_URL, NOTICE_ALLOW_PRIVATE_ADDRESSES: "true" } });
  if (!server.databaseUrl) throw new Error("Set TEST_DATABASE_URL: the data is recorded with pg_dump.");
  const ws = await newWorkspace(server);
  const { owner } = ws;
  const { paths, ...made } = await populate(ws);
  const { secret } = await owner.key(["sessions:read", "sessions:write"]);
  const answers = {};
  for (const path of paths) answers[path] = await owner.get(path);
  const events = await owner.events(made.sessionId);
  await events.next(({ event }) => event === "result");
  await server.stop();

  const tables = Object.entries(await tablesOf(server.databaseUrl));
  const unused = tables.filter(([, rows]) => rows.length === 0).map(([name]) => name);
  if (unused.length > 0)
    throw new Error(`Make test/release/populate.ts use these tables: ${unused.join(", ")}`);

  const dump = execFileSync("pg_dump", ["--inserts", "--no-owner", "--no-privileges", server.databaseUrl]);
  record("data.sql", dump.toString().replace(PSQL_ONLY_OR_COMMENT, ""));
  const recorded = { email: owner.email, secret, answers, events: events.items, ...made };
  record("answers.json", `${JSON.stringify(recorded, null, 2)}\n`);
  for (const name of CONTRACTS) record(name, current(name));
});
