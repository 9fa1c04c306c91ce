import { runAgainstStore } from "./support";

const SCRIPT = `
  const rows = recordSet({ text: "text", list: "text[]", ids: "uuid[]", json: "json", at: "timestamptz" });
  const insert = (items) => sql\`INSERT INTO notes SELECT text FROM (\${rows(items)}) sent\`;
  const sent = given.map((text) => ({ text, list: [text, text], ids: [], json: [text, "\\0"] }));
  const read = await store.rows(rows([...sent, { list: [] }]));

  await store.run(sql\`CREATE TABLE notes (text text)\`);
  const failure = await store.transaction(async (tx) => {
    tx.enqueueItem(insert, { text: "unsendable", at: new Date(NaN) });
    tx.enqueue(sql\`INSERT INTO notes VALUES ('second')\`);
    tx.enqueue(sql\`INSERT INTO notes VALUES ('third')\`);
  }).catch(String);
  return { read, failure, notes: await store.rows(sql\`SELECT * FROM notes\`) };`;

const TEXTS = ["", " a ", "NULL", "null", 'a,"b"', "{a}", "\\", '\\"', "\\u0000", "'\n\t", "😀", "a\ud800"];

let printed;
beforeAll(async () => {
  printed = await runAgainstStore(SCRIPT, { given: TEXTS });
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
