import { execFileSync } from "node:child_process";
import { temporaryFolder } from "../server/support";
import { atEnd, ROOT } from "../support";
import { createDatabase, POSTGRES_URL } from "../support/launch";

// In a process of its own, since the embedded database does not load under jest.
const SCRIPT = `
  const { openStore, sql } = require("./dist/store");
  const [dataDir, databaseUrl] = JSON.parse(process.argv[1]);
  openStore({ dataDir, databaseUrl, poolSize: 1 }, console).then(async (store) => {
    const seen = {};
    const codeOf = (error) => error.code ?? error.name;
    const numbers = () => store.rows(sql\`SELECT * FROM numbers ORDER BY 1\`).catch(codeOf);
    const together = (...works) =>
      Promise.all(works.map((work, key) => store.sharedTransaction("all", String(key), work).catch(codeOf)));
    const insert = (number) => async (tx) => {
      const { id } = await tx.one(sql\`SELECT txid_current() AS id\`);
      tx.enqueue(sql\`INSERT INTO numbers VALUES (\${number})\`);
      tx.enqueue(sql\`DELETE FROM numbers WHERE number = \${-number}\`);
      return "txid " + id;
    };
    await store.run(sql\`CREATE TABLE numbers (number integer CHECK (number > 0))\`);

    seen.withOneFailing = await together(insert(-1), insert(2), insert(3));
    seen.shared = await together(insert(4), insert(5));
    seen.unsendable = await store.transaction(async (tx) => {
      tx.enqueue(sql\`INSERT INTO numbers VALUES (\${6})\`);
      tx.enqueue(sql\`INSERT INTO numbers VALUES (\${{ big: 7n }})\`);
    }).catch(codeOf);
    seen.kept = await numbers();

    await store.run(sql\`ALTER TABLE numbers ADD is_even boolean GENERATED ALWAYS AS (number % 2 = 0) STORED\`);
    await numbers();
    seen.altered = await numbers();
    seen.lookalike = await store.one(sql\`SELECT 'VPANIC' AS a, 'C53100' AS b, 'Mfull' AS c, '' AS d\`);
    console.log(JSON.stringify(seen));
    await store.close();
  });`;

let seen;
beforeAll(async () => {
  const database = POSTGRES_URL ? await createDatabase() : undefined;
  if (database) atEnd(database.drop);
  const args = ["-e", SCRIPT, JSON.stringify([temporaryFolder(), database?.url])];
  seen = JSON.parse(execFileSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" }));
});

test("of work that shares a transaction, only what is at fault fails", () => {
  expect(seen.withOneFailing[0]).toBe("23514");
  expect(seen.kept.map(({ number }) => number)).toEqual([2, 3, 4, 5]);
});

test("statements that a failure kept from being prepared work in the next shared transaction", () => {
  expect(seen.shared).toEqual([expect.stringMatching(/^txid \d+$/), seen.shared[0]]);
});

test("a parameter that cannot be sent fails its whole transaction", () => {
  expect(seen.unsendable).toBe("TypeError");
  expect(seen.kept).not.toContainEqual({ number: 6 });
});

test("a statement gives a table's new columns, once it has failed on them", () => {
  expect(seen.altered[0]).toEqual({ number: 2, isEven: true });
});

test("a row that reads like the database's last words is only a row", () => {
  expect(seen.lookalike).toEqual({ a: "VPANIC", b: "C53100", c: "Mfull", d: "" });
});
