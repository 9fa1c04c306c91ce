// Sessions share commits and sweeps, and one's trouble must stay its own.
import { Client } from "pg";
import { attach, eventually, newWorkspace, onPostgres, startServer } from "../support";
import { putRules } from "../team-rules/support";

const SESSIONS = 12;
const attachMany = (ws) => Promise.all(Array.from({ length: SESSIONS }, () => attach(ws.owner)));
const proposal = (call_id, command) => ({ call_id, attempt: "one", tool: "Bash", input: { command } });

/** Holds a session's lock, as a stuck replica would. */
async function whileLocked({ server }, sessionId, work) {
  const holder = new Client(server.databaseUrl);
  await holder.connect();
  try {
    await holder.query("BEGIN");
    await holder.query("SELECT FROM sessions WHERE id = $1 FOR UPDATE", [sessionId]);
    await work();
  } finally {
    await holder.end();
  }
}

test("of calls that arrive together, only those at fault are refused, and each of the rest is stored once", async () => {
  const ws = await newWorkspace();
  const [reusing, unstorable, ...others] = await attachMany(ws);
  await reusing.harmless("taken");
  const odd = 'echo \0 \ud800 \\u0000 "';
  for (const id of ["a", "b", "c"]) {
    const outcomes = await Promise.all([
      reusing.api.refusal("POST", "/gate/calls", proposal("taken", "echo other")),
      unstorable.api.refusal("POST", "/gate/calls", proposal("nul\0", "echo hello")),
      ...others.map(async (gate) => (await gate.call(id, "Bash", { command: "echo hello", odd })).run),
    ]);
    expect(outcomes).toEqual(["409 IDEMPOTENCY_CONFLICT", "400 BAD_REQUEST", ...others.map(() => true)]);
  }
  const { items } = await ws.owner.get("/v1/audit?action=call_started&limit=100");
  expect(items).toHaveLength(1 + 3 * others.length);
  expect(items[0].call.input.odd).toBe(odd);
});

test("calls that arrive together take turns at a limit", async () => {
  const ws = await newWorkspace();
  await putRules(ws, [{ id: "few", tools: ["Bash"], limit: { calls: 5, per: "1h" }, then: "deny" }]);
  const answers = await Promise.all((await attachMany(ws)).map((gate) => gate.harmless()));
  expect(answers.filter(({ run }) => run)).toHaveLength(5);
});

onPostgres("on PostgreSQL", () => {
  test("concurrent calls share commits, and pass a session that is locked", async () => {
    const ws = await newWorkspace();
    const [locked, ...others] = await attachMany(ws);
    let held;
    await whileLocked(ws, locked.sessionId, async () => {
      held = locked.harmless();
      await eventually(async () => {
        await Promise.all(others.map((gate) => gate.harmless(crypto.randomUUID())));
        const [{ calls, commits }] = await ws.server.sql(
          "SELECT count(*)::int AS calls, count(DISTINCT xmin::text)::int AS commits FROM calls WHERE workspace_id = $1",
          [ws.id],
        );
        expect(commits).toBeLessThan(calls);
      });
    });
    expect(await held).toMatchObject({ run: true });
  });

  test("the sweep of deadlines passes over a locked session and a failing row, and comes back", async () => {
    const ws = await newWorkspace(await startServer());
    const { sql } = ws.server;
    const gates = [await attach(ws.owner), await attach(ws.owner), await attach(ws.owner)];
    const [locked, failing] = gates;
    for (const gate of gates) await gate.risky();
    const states = async () =>
      (await sql("SELECT state FROM calls ORDER BY created_at")).map(({ state }) => state);

    await sql(`ALTER TABLE calls ADD CHECK (state = 'pending' OR session_id <> '${failing.sessionId}')`);
    await whileLocked(ws, locked.sessionId, async () => {
      await sql("UPDATE calls SET expires_at = created_at");
      await eventually(async () => expect(await states()).toEqual(["pending", "pending", "denied"]));
    });
    await eventually(async () => expect(await states()).toEqual(["denied", "pending", "denied"]));
  });
});
