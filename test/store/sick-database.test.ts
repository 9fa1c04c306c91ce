import { spawn } from "node:child_process";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client, Pool } from "pg";
import { raw } from "sql-template-tag";
import { freePort, postgresProcess, query } from "../../bench/crash/processes";
import { Batches } from "../../store/batches";
import { temporaryFolder, testWith } from "../server/support";
import { allow, atEnd, attach, eventually, newWorkspace, onPostgres, startServer } from "../support";

const readiness = async ({ url }) => (await fetch(`${url}/readyz`)).status;

onPostgres("a sick PostgreSQL", () => {
  let folder, postgres, server, owner;
  const sql = (text) => query(postgres.url, text);
  const serverOn = (DATABASE_URL) => startServer({ args: ["--no-worker"], env: { DATABASE_URL } });
  const callsOf = ({ sessionId }) => sql(`SELECT state FROM calls WHERE session_id = '${sessionId}'`);
  const waitingForLocks = () => sql("SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock'");

  async function lock({ sessionId }) {
    const holder = new Client(postgres.url);
    await holder.connect();
    await holder.query(`BEGIN; SELECT FROM sessions WHERE id = '${sessionId}' FOR UPDATE`);
    return () => holder.end();
  }

  beforeAll(async () => {
    folder = temporaryFolder();
    chmodSync(folder, 0o755);
    postgres = await postgresProcess(folder);
    await postgres.start();
    atEnd(postgres.stop);
    server = await serverOn(postgres.url);
    ({ owner } = await newWorkspace(server));
  });

  test("while frozen it gives 503, lets SIGTERM end a server, and starts no call afterwards", async () => {
    const replica = await serverOn(postgres.url);
    const gate = await attach(owner);
    postgres.signalAll("SIGSTOP");
    try {
      const [calls, ready, stopped] = await Promise.all([
        Promise.allSettled([gate.harmless("one"), gate.harmless("two")]),
        readiness(server),
        replica.stop(),
      ]);
      for (const { reason } of calls) expect(reason.message).toMatch(/503.*cannot be reached/);
      expect([ready, stopped.code]).toEqual([503, 0]);
    } finally {
      postgres.signalAll("SIGCONT");
    }
    await eventually(async () => expect(await gate.risky()).toMatchObject({ state: "pending" }));
    expect(await callsOf(gate)).toEqual([{ state: "pending" }]);
  });

  test("a locked session takes one connection, gets 503, and holds up no other", async () => {
    const [stuck, other] = [await attach(owner), await attach(owner)];
    const unlock = await lock(stuck);
    const calls = Promise.allSettled(Array.from({ length: 30 }, (_, id) => stuck.harmless(`call-${id}`)));
    await eventually(async () => expect(await waitingForLocks()).toHaveLength(1));
    expect(await other.harmless()).toMatchObject({ run: true });
    expect(await waitingForLocks()).toHaveLength(1);
    await expect(stuck.harmless()).rejects.toThrow(/503.*is busy/);
    await unlock();
    await calls;
    expect(await stuck.harmless()).toMatchObject({ run: true });
  });

  test("a call whose agent hangs up while it waits for a lock does not start", async () => {
    const gate = await attach(owner);
    const unlock = await lock(gate);
    const hangUp = new AbortController();
    const left = fetch(`${server.url}/gate/calls`, {
      method: "POST",
      headers: { ...gate.api.headers, "content-type": "application/json" },
      body: JSON.stringify({ call_id: "left", attempt: "one", tool: "Bash", input: { command: "echo hi" } }),
      signal: hangUp.signal,
    });
    await eventually(async () => expect(await waitingForLocks()).toHaveLength(1));
    hangUp.abort();
    await expect(left).rejects.toThrow("aborted");
    await readiness(server);
    await unlock();
    await gate.risky();
    expect(await callsOf(gate)).toEqual([{ state: "pending" }]);
  });

  test("a failed statement keeps its connection", async () => {
    const pool = new Pool({ connectionString: postgres.url, max: 1, pipeline: true });
    const send = (text) => new Batches(pool).send(raw(text));
    const before = await send("SELECT pg_backend_pid()");
    expect(before).toEqual([{ pgBackendPid: expect.any(Number) }]);
    await expect(send("SELECT 1 / 0")).rejects.toThrow("division by zero");
    expect(await send("SELECT pg_backend_pid()")).toEqual(before);
    await pool.end();
  });

  test("while read-only it is not ready, refuses writes for now, and recovers", async () => {
    const gate = await attach(owner);
    const setReadOnly = async (value) => {
      await sql(`ALTER SYSTEM SET default_transaction_read_only = ${value}`);
      await sql("SELECT pg_reload_conf()");
    };
    await setReadOnly("on");
    await eventually(async () => expect(await readiness(server)).toBe(503));
    const { status, body } = await owner.send("POST", "/v1/teams", { name: "Later" });
    expect([status, body.error]).toMatchObject([
      503,
      { message: expect.stringContaining("read-only"), retryable: true },
    ]);
    await expect(gate.harmless()).rejects.toThrow(/503.*read-only/);
    await setReadOnly("off");
    await eventually(async () => expect(await gate.harmless()).toMatchObject({ run: true }));
    expect(await readiness(server)).toBe(200);
  });

  testWith("/usr/sbin/pgbouncer")("it serves behind PgBouncer in session mode", async () => {
    const port = await freePort();
    writeFileSync(
      join(folder, "pgbouncer.ini"),
      `[databases]\n* = host=127.0.0.1 port=${new URL(postgres.url).port} user=postgres\n` +
        `[pgbouncer]\nlisten_addr=127.0.0.1\nlisten_port=${port}\nunix_socket_dir=\nauth_type=any\npool_mode=session\n`,
    );
    const pooler = spawn("/usr/sbin/pgbouncer", [join(folder, "pgbouncer.ini")], {
      ...postgres.owner,
      stdio: "ignore",
    });
    atEnd(() => pooler.kill());
    const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
    await eventually(() => query(url, "SELECT"));

    const pooled = await serverOn(url);
    const gate = await attach(owner.at(pooled.url));
    const { request_id } = await gate.risky();
    const waiting = gate.risky("risky", { wait_seconds: 50 });
    await allow(owner, gate.sessionId, request_id);
    expect(await waiting).toMatchObject({ run: true });
    expect(pooled.output()).not.toMatch(/"level":[456]0/);
  });
});
