import { runAgainstStore } from "./support";

const SCRIPT = `
  const selecting = (types) => setStatement(types, (items) => items);
  const types = { text: "text", list: "text[]", ids: "uuid[]", json: "json", at: "timestamptz" };
  const rows = selecting(types);
  const insert = setStatement(types, (items) => sql\`INSERT INTO notes SELECT text FROM (\${items}) sent\`);
  const sent = given.map((text) => ({ text, list: [text, text], ids: [], json: [text, "\\0"] }));
  const read = await store.rows(rows([...sent, { list: [] }]));
  const lone = await store.rows(selecting({ text: "text" })([{ text: "" }]));
  const none = await store.rows(rows([]));
  const instants = [0, 1798761599999, 1798761600001, 4102444800123, -1];
  const times = await store.rows(rows(instants.map((ms) => ({ at: new Date(ms) }))));
  const counts = selecting({ count: "integer", flag: "boolean" });
  const counted = await store.rows(counts([{ count: 0, flag: false }, { count: -7, flag: true }, {}]));
  const badCount = await store.rows(counts([{ count: "1\\x1ft" }])).catch(({ code }) => code);
  const id = "00000000-0000-4000-8000-000000000000";
  const badId = await store
    .rows(selecting({ id: "uuid", text: "text" })([{ id: id + "\\x1fslipped in", text: "sent" }]))
    .catch(({ code }) => code);

  const values = await store.rows(selecting({ value: "jsonb" })([{ value: "123" }, { value: { a: [1] } }]));
  const withParameter = await (async () => setStatement(types, (items) => sql\`\${items} LIMIT \${5}\`))().catch(String);

  await store.run(sql\`CREATE TABLE notes (text text)\`);
  const failure = await store.transaction(async (tx) => {
    tx.enqueueItem(insert, { text: "unsendable", json: 1n });
    tx.enqueue(sql\`INSERT INTO notes VALUES ('second')\`);
    tx.enqueue(sql\`INSERT INTO notes VALUES ('third')\`);
  }).catch(String);
  const badTime = await store.transaction(async (tx) => {
    tx.enqueueItem(rows, { at: new Date(NaN) });
    tx.enqueue(sql\`INSERT INTO notes VALUES ('after a bad time')\`);
  }).catch(String);
  return { read, badTime, lone, none, instants, times, counted, badCount, badId, values, withParameter, failure, notes: await store.rows(sql\`SELECT * FROM notes\`) };`;

const TEXTS = ["", " a ", "NULL", "null", 'a,"b"', "{a}", "\\", '\\"', "\\u0000", "'\n\t", "😀", "a\ud800"];
const DELIMITERS = ["\x1d", "\x1e", "\x1f", "a\x1e1\x1fb", "\\001f", "\\\x1f", "\\+00001f"];
TEXTS.push(...DELIMITERS);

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

test("no rows, and one row of empty text, are told apart", () => {
  expect(printed).toMatchObject({ none: [], lone: [{ text: "", placeInSet: 0 }] });
});

test("a time keeps its millisecond", () => {
  expect(printed.times.map(({ at }) => Date.parse(at))).toEqual(printed.instants);
});

test("zero and false are not null", () => {
  expect(printed.counted).toMatchObject([
    { count: 0, flag: false },
    { count: -7, flag: true },
    { count: null, flag: null },
  ]);
});

test("an id or a number that holds a delimiter is malformed, and fills no other cell", () => {
  expect(printed).toMatchObject({ badId: "22P02", badCount: "22P02" });
});

test("a jsonb value keeps its type", () => {
  expect(printed.values).toMatchObject([{ value: "123" }, { value: { a: [1] } }]);
});

test("a statement with a parameter of its own is refused as it is defined", () => {
  expect(printed.withParameter).toContain("must be the only parameter");
});

test("a row that cannot be sent fails its whole transaction", () => {
  expect(printed).toMatchObject({ failure: expect.stringContaining("BigInt"), notes: [] });
});

test("an invalid time fails its whole transaction", () => {
  expect(printed).toMatchObject({ badTime: "error: timestamp cannot be NaN", notes: [] });
});
