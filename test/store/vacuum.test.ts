import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { atEnd, ROOT } from "../support";

// In a process of its own, since the embedded database does not load under jest.
const SCRIPT = `
  const { openStore, sql, vacuumEmbedded } = require("./dist/store");
  openStore({ dataDir: process.argv[1] }, console).then(async (store) => {
    await store.run(sql\`INSERT INTO login_attempts SELECT n, 1, now() FROM generate_series(1, 2000) n\`);
    await store.run(sql\`SELECT pg_stat_force_next_flush()\`);
    const worked = [await vacuumEmbedded.run({ store }), await vacuumEmbedded.run({ store })];
    const { reltuples } = await store.one(sql\`SELECT reltuples FROM pg_class WHERE relname = 'login_attempts'\`);
    console.log(JSON.stringify({ worked, reltuples }));
    await store.close();
  });`;

test("the embedded store's planner learns the size of a table that has grown, and then the sweep rests", () => {
  const dataDir = mkdtempSync(join(tmpdir(), "countersign-test-"));
  atEnd(() => rmSync(dataDir, { recursive: true, force: true }));
  const printed = execFileSync(process.execPath, ["-e", SCRIPT, dataDir], { cwd: ROOT, encoding: "utf8" });
  expect(JSON.parse(printed)).toEqual({ worked: [true, false], reltuples: 2000 });
});
