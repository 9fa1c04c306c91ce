// Random histories, played against the real store and against a model of a few lines, must agree.
import fc from "fast-check";
import { MOVES as SERVERS_MOVES } from "../../subgraphs/approvals/calls/moves";
import { allow, attach, deny, newWorkspace, startServer } from "../support";

const HISTORIES = 12;
const RESTARTS = 2;

// The model's own table, written from the manual. Taking the server's would pass any mistake in it.
// prettier-ignore
const MOVES = {
  approve: { from: ["pending"],             to: "approved" },
  deny:    { from: ["pending"],             to: "denied", cause: "person" },
  expire:  { from: ["pending", "approved"], to: "denied", cause: "expired" },
  cancel:  { from: ["pending", "approved"], to: "denied", cause: "cancelled" },
  start:   { from: ["approved"],            to: "started" },
  succeed: { from: ["started", "unknown"],  to: "executed" },
  fail:    { from: ["started", "unknown"],  to: "failed" },
  lose:    { from: ["started"],             to: "unknown" },
};

const weighted = (weights) =>
  fc.oneof(...Object.entries(weights).map(([name, weight]) => ({ arbitrary: fc.constant(name), weight })));
const step = fc.record({
  action: weighted({
    ask: 10,
    allow: 6,
    deny: 1,
    cancel: 1,
    report: 5,
    reportFailure: 2,
    vanish: 2,
    letExpire: 1,
    changeInput: 1,
  }),
  slot: fc.integer({ min: 0, max: 2 }),
  attempt: fc.constantFrom("a", "a", "b"),
});

async function newPlayer(server, movesSeen) {
  const ws = await newWorkspace(server);
  const gate = await attach(ws.owner);
  const calls = [];
  const slots = [];

  function move(call, name) {
    if (!MOVES[name].from.includes(call.state)) return false;
    movesSeen.add(`${call.state} ${name}`);
    call.history.push((call.state = MOVES[name].to));
    call.cause = MOVES[name].cause;
    return true;
  }

  async function propose(slot) {
    const id = `call-${calls.length}`;
    const { request_id } = await gate.risky(id);
    calls.push((slots[slot] = { id, request_id, state: "pending", history: [] }));
    return slots[slot];
  }

  async function ask(call, attempt) {
    if (move(call, "start")) call.runner = attempt;
    const { state, cause, run } = await gate.risky(call.id, { attempt });
    expect({ state, cause, run }).toEqual({
      state: call.state,
      cause: call.cause,
      run: call.state === "started" && call.runner === attempt,
    });
  }

  async function answer(call, send, name) {
    const sent = send(ws.owner, gate.sessionId, call.request_id);
    await (move(call, name) ? sent : expect(sent).rejects.toThrow("REQUEST_EXPIRED"));
  }

  async function report(call, attempt, is_error) {
    const sent = gate.report(call.id, { attempt, is_error });
    if (call.runner !== attempt) return expect(sent).rejects.toThrow("ATTEMPT_CONFLICT");
    move(call, is_error ? "fail" : "succeed");
    expect(await sent).toEqual({ state: call.state });
  }

  const actions = {
    ask,
    allow: (call) => answer(call, allow, "approve"),
    deny: (call) => answer(call, deny, "deny"),
    report: (call, attempt) => report(call, attempt, false),
    reportFailure: (call, attempt) => report(call, attempt, true),
    async cancel(call) {
      move(call, "cancel");
      expect(await gate.cancel(call.id)).toEqual({ state: call.state });
    },
    async vanish(call) {
      if (call.state !== "started") return;
      await server.reachDeadline(call.request_id, "run_deadline");
      move(call, "lose");
      await ask(call, call.runner);
    },
    async letExpire(_call, attempt, slot) {
      const call = await propose(slot);
      if (attempt === "a") await answer(call, allow, "approve");
      await server.reachDeadline(call.request_id, "expires_at");
      move(call, "expire");
      await ask(call, attempt);
    },
    changeInput: (call, attempt) =>
      expect(gate.call(call.id, "Bash", { command: "rm -rf /" }, { attempt })).rejects.toThrow(
        "IDEMPOTENCY_CONFLICT",
      ),
  };

  return {
    async play(steps) {
      for (const { action, slot, attempt } of steps) {
        const isSpent =
          ["denied", "executed", "failed"].includes(slots[slot]?.state) &&
          action === "ask" &&
          attempt === "a";
        await actions[action](!slots[slot] || isSpent ? await propose(slot) : slots[slot], attempt, slot);
      }
    },
    async checkRecord() {
      const { items } = await ws.owner.get(`/v1/sessions/${gate.sessionId}/pending-requests`);
      expect(items.map(({ request_id }) => request_id)).toEqual(
        calls.filter(({ state }) => state === "pending").map(({ request_id }) => request_id),
      );
      await gate.end();
      for (const call of calls) if (!move(call, "cancel")) move(call, "lose");
      const events = await ws.owner.events(gate.sessionId);
      await events.next(({ data }) => data.phase === "stopped");
      const moves = events.items.filter(({ event }) => event === "call_state").map(({ data }) => data);
      for (const { id, history } of calls)
        expect(moves.filter(({ tool_use_id }) => tool_use_id === id).map(({ state }) => state)).toEqual(
          history,
        );
    },
  };
}

test("the store keeps to the table of moves through retries, answers, deadlines and restarts", async () => {
  const server = await startServer({ args: ["--no-worker"] });
  const movesSeen = new Set();
  const players = await Promise.all(Array.from({ length: HISTORIES }, () => newPlayer(server, movesSeen)));
  for (let life = 0; life <= RESTARTS; life++) {
    if (life > 0) await server.kill().then(() => server.start());
    const histories = fc.sample(fc.array(step, { minLength: 20, maxLength: 20 }), {
      seed: life + 1,
      numRuns: HISTORIES,
    });
    await Promise.all(players.map((player, place) => player.play(histories[place])));
  }
  await Promise.all(players.map((player) => player.checkRecord()));
  expect([...movesSeen]).toEqual(
    expect.arrayContaining([
      "pending deny",
      "pending expire",
      "approved cancel",
      "started fail",
      "started succeed",
      "started lose",
      "unknown succeed",
    ]),
  );
});

test("no move leads back to a state from which a call could start again", () => {
  const startable = ["pending", "approved"];
  // It records a call that has run, and no runner ever sees the state that it leads to.
  const { overrun, ...moves } = SERVERS_MOVES;
  for (const { from, to } of Object.values(moves)) {
    if ([...startable, "started"].includes(to)) expect(startable).toEqual(expect.arrayContaining(from));
  }
});
