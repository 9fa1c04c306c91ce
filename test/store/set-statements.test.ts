import { execFileSync } from "node:child_process";
import { temporaryFolder } from "../server/support";
import { atEnd, ROOT } from "../support";
import { createDatabase, POSTGRES_URL } from "../support/launch";

// In a process of its own, since the embedded database does not load under jest.
const SCRIPT = `
  const { openStore, recordSet, sql } = require("./dist/store");
  const [dataDir, databaseUrl, texts] = JSON.parse(process.argv[1]);
  const rows = recordSet({ text: "text", list: "text[]", ids: "uuid[]", json: "json", at: "timestamptz" });
  const insert = (items) => sql\`INSERT INTO notes SELECT text FROM (\${rows(items)}) sent\`;
  openStore({ dataDir, databaseUrl }, console).then(async (store) => {
    const sent = texts.map((text) => ({ text, list: [text, text], ids: [], json: [text, "\\0"] }));
    const read = await store.rows(rows([...sent, { list: [] }]));

    await store.run(sql\`CREATE TABLE notes (text text)\`);
    const failure = await store.transaction(async (tx) => {
      tx.enqueueItem(insert, { text: "unsendable", at: new Date(NaN) });
      tx.enqueue(sql\`INSERT INTO notes VALUES ('second')\`);
      tx.enqueue(sql\`INSERT INTO notes VALUES ('third')\`);
    }).catch(String);
    console.log(JSON.stringify({ read, failure, notes: await store.rows(sql\`SELECT * FROM notes\`) }));
    await store.close();
  });`;

const TEXTS = ["", " a ", "NULL", "null", 'a,"b"', "{a}", "\\", '\\"', "\\u0000", "'\n\t", "😀", "a\ud800"];

let printed;
beforeAll(async () => {
  const database = POSTGRES_URL ? await createDatabase() : undefined;
  if (database) atEnd(database.drop);
  const args = ["-e", SCRIPT, JSON.stringify([temporaryFolder(), database?.url, TEXTS])];
  printed = JSON.parse(execFileSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" }));
});

test("odd text comes back as it was sent, alone, in a list and in JSON", () => {
  const expected = TEXTS.map((sent) => {
    const text = sent.toWellFormed();
    return { text, list: [text, text], ids: [], json: [sent, "\0"] };
  });
  expect(printed.read).toMatchObject([...expected, { text: null, list: [], ids: null, json: null }]);
});

test("a row that cannot be sent fails its whole transaction", () => {
  expect(printed).toMatchObject({ failure: "RangeError: Invalid time value", notes: [] });
});
