import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { emptyDatabase, STACK_TRACE, temporaryFolder, testWith } from "../server/support";
import { allow, Api, atEnd, attach, countersign, onPostgres, PASSWORD } from "../support";
import { POSTGRES_URL, query } from "../support/launch";
import { loadReleasedData, PUBLIC_URL, released, tablesOf } from "./released";

const recorded = JSON.parse(released("answers.json"));

function run(args, { databaseUrl, dataDir }) {
  const command = countersign([...args, "--data", dataDir], { DATABASE_URL: databaseUrl, PUBLIC_URL });
  atEnd(() => command.stop("SIGKILL"));
  return command;
}

async function releasedStore(onPostgreSql) {
  const store = { dataDir: temporaryFolder(), databaseUrl: onPostgreSql ? await emptyDatabase() : undefined };
  await loadReleasedData(store);
  return store;
}

/** Starts today's server on the store, which must give the recorded answers and go on from there. */
async function expectRecordedWorkspace(store) {
  const server = run(["serve", "--port", "0", "--no-worker"], store);
  const url = await server.listening();
  const owner = await Api.login(url, recorded.email, PASSWORD);
  for (const [path, answer] of Object.entries(recorded.answers))
    expect({ [path]: await owner.get(path) }).toMatchObject({ [path]: answer });
  const events = await owner.events(recorded.sessionId);
  await events.next(({ id }) => id === recorded.events.at(-1).id);
  expect(events.items).toMatchObject(recorded.events);
  expect((await owner.send(...recorded.start)).body.session_id).toBe(recorded.sessionId);

  const { name: tool } = recorded.events.find(({ data }) => data.tool_call).data.tool_call;
  expect((await owner.get(`/v1/calls?q=${tool}`)).items).toContainEqual(
    expect.objectContaining({ tool, session_id: recorded.sessionId }),
  );

  const gate = await attach(Api.bearer(url, recorded.secret), { agent_id: recorded.agentId });
  await allow(owner, gate.sessionId, (await gate.risky()).request_id);
  expect(await gate.risky()).toMatchObject({ run: true });
  expect(await run(["audit", "verify"], store).ended).toMatchObject({ code: 0 });
  await server.stop();
}

if (POSTGRES_URL) {
  test("released data opens with today's migrations", async () => {
    await expectRecordedWorkspace(await releasedStore(true));
  });
} else {
  test("released data opens with today's migrations, from a copy of its data folder", async () => {
    const [{ dataDir }, copy] = [await releasedStore(false), temporaryFolder()];
    cpSync(dataDir, copy, { recursive: true });
    await expectRecordedWorkspace({ dataDir: copy });
    // A PGlite on another major version of PostgreSQL cannot open the folders that users have.
    expect(readFileSync(join(copy, "database/PG_VERSION"), "utf8").trim()).toBe("19");
  });
}

onPostgres("on PostgreSQL", () => {
  testWith("pg_dump")("a backup restores into a new database, by the manual's commands", async () => {
    const [from, databaseUrl] = [await releasedStore(true), await emptyDatabase()];
    const backup = join(temporaryFolder(), "countersign.dump");
    execFileSync("pg_dump", ["--format=custom", `--file=${backup}`, from.databaseUrl]);
    execFileSync("pg_restore", ["--single-transaction", "--no-owner", `--dbname=${databaseUrl}`, backup]);
    await expectRecordedWorkspace({ databaseUrl, dataDir: temporaryFolder() });
  });

  test("data from a newer version is refused, and left alone", async () => {
    const store = await releasedStore(true);
    await query(
      store.databaseUrl,
      "INSERT INTO migrations (timestamp, name) VALUES (9999999999999, 'Later9999999999999')",
    );
    const { code, stderr } = await run(["serve", "--port", "0"], store).ended;
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining("A newer Countersign has changed this database"),
    ]);
  });

  test("move-to-postgres copies every row as it is, only to an empty database, and shuts the old one", async () => {
    const [{ dataDir }, occupied, databaseUrl] = [
      await releasedStore(false),
      await releasedStore(true),
      await emptyDatabase(),
    ];
    const refused = await run(["move-to-postgres"], { ...occupied, dataDir }).ended;
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("has a workspace already") });
    expect(refused.stderr).not.toMatch(STACK_TRACE);

    const moved = await run(["move-to-postgres"], { databaseUrl, dataDir }).ended;
    expect(moved).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Moved \d+ rows/) });
    expect(await tablesOf(databaseUrl)).toEqual(await tablesOf(occupied.databaseUrl));
    await expectRecordedWorkspace({ databaseUrl, dataDir });
    const { stderr } = await run(["serve", "--port", "0"], { dataDir }).ended;
    expect(stderr).toContain("was moved to PostgreSQL. Set DATABASE_URL.");
  });
});
