import { runAgainstStore } from "./support";

const SCRIPT = `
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

  let ended;
  await store.transaction(async (tx) => void (ended = tx));
  seen.late = await store.transaction(async (tx) => {
    const refusal = await ended.rows(sql\`INSERT INTO numbers VALUES (8)\`).catch(String);
    const byEntity = await (async () => ended.repository("Session"))().catch(String);
    return { refusals: [refusal, byEntity], rows: await tx.rows(sql\`SELECT FROM numbers WHERE number = 8\`) };
  });

  await store.run(sql\`CREATE TABLE growing (id integer PRIMARY KEY)\`);
  await store.run(sql\`INSERT INTO growing VALUES (1)\`);
  await store.run(sql\`ANALYZE growing\`);
  const explain = sql\`EXPLAIN SELECT * FROM growing WHERE id = 1\`;
  const planIn = async (db) => Object.values(await db.one(explain))[0];
  seen.plans = { inside: await store.transaction(planIn), afterwards: await planIn(store) };
  seen.planned = await store.transaction(async (tx) => {
    for (let id = 0; id < 8; id++) await tx.rows(sql\`SELECT id AS kept FROM growing WHERE id = ANY(\${[id]})\`);
    return tx.one(sql\`SELECT generic_plans::int, custom_plans::int FROM pg_prepared_statements
      WHERE statement LIKE 'SELECT id AS kept%'\`);
  });
  seen.time = await store.one(sql\`SELECT '2027-01-05T23:30:00.123456Z'::timestamptz AS at\`);
  return seen;`;

let seen;
beforeAll(async () => {
  seen = await runAgainstStore(SCRIPT, {
    postgresOptions: "-c DateStyle=German -c TimeZone=America/St_Johns",
  });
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

test("a statement of a transaction that has ended does not reach the next one on its connection", () => {
  expect(seen.late).toEqual({ refusals: Array(2).fill("Error: The transaction has ended."), rows: [] });
});

test("a transaction uses an index even while its table is tiny, and leaves other plans alone", () => {
  expect(seen.plans.inside).toMatch(/^Index/);
  expect(seen.plans.afterwards).toMatch(/^Seq Scan/);
});

test("a transaction does not plan a statement again for each run", () => {
  expect(seen.planned).toEqual({ genericPlans: 8, customPlans: 0 });
});

test("a time is read rightly, whatever the database's date style and time zone", () => {
  expect(seen.time).toEqual({ at: "2027-01-05T23:30:00.123Z" });
});
