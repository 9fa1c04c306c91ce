import { Client } from "pg";
import { addTeam, countersign, newWorkspace, onPostgres, operatorOf } from "../support";

const verify = (ws, ...args) =>
  countersign(["audit", "verify", "--data", ws.server.dataDir, "--workspace", ws.slug, ...args]).ended;
const newest = async (ws) => (await ws.owner.get("/v1/audit?limit=1")).items[0];

/** A workspace with five sealed entries. */
async function sealedWorkspace() {
  const ws = await newWorkspace();
  await Promise.all([addTeam(ws), addTeam(ws), addTeam(ws)]);
  return { ...ws, head: (await newest(ws)).hash };
}

test("verify prints the head, and finds it again after the log has grown", async () => {
  const ws = await sealedWorkspace();
  expect(await verify(ws)).toMatchObject({
    code: 0,
    stdout: `${ws.slug}: 5 entries hold, head ${ws.head}\n`,
  });
  await addTeam(ws);
  expect(await verify(ws, "--head", ` ${ws.head.toUpperCase()}\n`)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("6 entries hold"),
  });
});

test("verify fails on a head that is not the chain's, half a head, or an unknown workspace", async () => {
  const ws = await newWorkspace();
  const answers = await Promise.all([
    verify(ws, "--head", "a".repeat(64)),
    verify(ws, "--head", "abc"),
    verify({ ...ws, slug: "nowhere" }),
  ]);
  expect(answers).toMatchObject(
    ["holds the kept head aaaa", "64 hexadecimal digits", "short name nowhere"].map((text) => ({
      code: 1,
      stderr: expect.stringContaining(text),
    })),
  );
});

onPostgres("after someone has written to the database", () => {
  const tamper = (ws, script) =>
    ws.server.sql(script.replaceAll("WHERE", `WHERE workspace_id = '${ws.id}' AND`));
  const insertEntries = (ws, count) => `INSERT INTO audit_entries (workspace_id, action, actor, detail)
    SELECT workspace_id, 'filler', actor, '{}' FROM audit_entries, generate_series(1, ${count})
    WHERE workspace_id = '${ws.id}' AND position = 1`;
  const double = (
    position,
  ) => `INSERT INTO audit_entries (workspace_id, action, actor, detail, position, previous_hash, hash)
    SELECT workspace_id, 'forged', actor, detail, position, previous_hash, hash FROM audit_entries WHERE position = ${position}`;
  const change = (assignment) => `UPDATE audit_entries SET ${assignment} WHERE position = 3`;

  test.each([
    ["its action", change("action = 'login'"), 3, "CHANGED"],
    ["its actor", change("actor = 'null'"), 3, "CHANGED"],
    ["its detail", change(`detail = detail || '{"name": "other"}'`), 3, "CHANGED"],
    ["its time", change("occurred_at = occurred_at + interval '1 ms'"), 3, "CHANGED"],
    ["its session", change("session_id = gen_random_uuid()"), 3, "CHANGED"],
    ["its agent", change("agent_id = gen_random_uuid()"), 3, "CHANGED"],
    ["its call", change("call_id = gen_random_uuid()"), 3, "CHANGED"],
    ["its hash", change("hash = NULL"), 3, "CHANGED"],
    ["its link", change("previous_hash = hash"), 3, "CHANGED"],
    ["an entry to be sealed anew", change("action = 'login', position = NULL"), 3, "REMOVED"],
    ["a deleted entry", "DELETE FROM audit_entries WHERE position = 3", 3, "REMOVED"],
    ["a deleted first entry", "DELETE FROM audit_entries WHERE position = 1", 1, "REMOVED"],
    ["deleted last entries", "DELETE FROM audit_entries WHERE position > 3", 4, "REMOVED"],
    [
      "a deleted log",
      "DELETE FROM audit_entries WHERE true; DELETE FROM audit_heads WHERE true",
      1,
      "REMOVED",
    ],
    [
      "a gap that was closed",
      "DELETE FROM audit_entries WHERE position = 3; UPDATE audit_entries SET position = position - 1 WHERE position > 3",
      3,
      "REMOVED",
    ],
    ["a swap", "UPDATE audit_entries SET position = 6 - position WHERE position IN (2, 4)", 2, "REORDERED"],
    ["a forged twin", double(3), 3, "DOUBLED"],
  ])("the check names the entry: %s", async (_, script, entry, fault) => {
    const ws = await sealedWorkspace();
    await tamper(ws, script);
    const { checkAuditChain } = await operatorOf(ws.server).graphql(
      "query ($id: ID!) { checkAuditChain(workspaceId: $id, kept: []) { broken { entry fault } } }",
      { id: ws.id },
    );
    expect(checkAuditChain.broken).toEqual({ entry, fault });
  });

  test("a log that was rewritten with fresh hashes is caught by the kept head alone", async () => {
    const ws = await sealedWorkspace();
    await tamper(
      ws,
      `${change("action = 'login'")}; UPDATE audit_entries SET position = NULL WHERE true; DELETE FROM audit_heads WHERE true`,
    );
    const [plain, withHead] = await Promise.all([verify(ws), verify(ws, "--head", ws.head)]);
    expect([plain.code, withHead.code]).toEqual([0, 1]);
    expect(withHead.stderr).toContain(ws.head);
  });

  test("verify follows a long chain to its end, and names the first of two faults", async () => {
    const ws = await sealedWorkspace();
    await ws.server.sql(insertEntries(ws, 4200));
    expect((await verify(ws, "--head", ws.head)).stdout).toContain("4205 entries hold");
    await tamper(ws, `${double(2000)}; DELETE FROM audit_entries WHERE position = 4100`);
    expect(await verify(ws)).toMatchObject({ code: 1, stdout: `${ws.slug}: entry 2000 was doubled\n` });
  });

  test("an entry that commits after a later one was sealed still joins the chain, once", async () => {
    const ws = await sealedWorkspace();
    const slow = new Client(ws.server.databaseUrl);
    await slow.connect();
    try {
      await slow.query(`BEGIN; ${insertEntries(ws, 1)}`);
      await addTeam(ws);
      expect(await newest(ws)).toMatchObject({ id: "6", action: "create_team" });
      await slow.query("COMMIT");
    } finally {
      await slow.end();
    }
    const readers = await Promise.all([1, 2, 3, 4].map(() => newest(ws)));
    expect(readers).toMatchObject(Array(4).fill({ id: "7", action: "filler" }));
    expect((await verify(ws)).stdout).toContain("7 entries hold");
  });
});
