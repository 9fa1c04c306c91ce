import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { temporaryFolder } from "../server/support";
import { addPerson, addTeam, allow, attach, control, countersign, deny, newWorkspace } from "../support";
import { fileOf, putRules, rulesPath } from "./support";

let ws, owner;
beforeEach(async () => ({ owner } = ws = await newWorkspace()));

let made = 0;
const call = (gate, tool, input = {}, more = {}) => gate.call(`c${made++}`, tool, input, more);
const replay = (rules, api = owner, more = {}) =>
  api.post(`${rulesPath(ws)}/replay`, { source: fileOf(rules), ...more });
const refunds = { id: "refunds", tools: ["refund"], then: "allow" };
const rate = (limit) => ({ id: "rate", tools: ["refund"], limit: { per: "1h", ...limit }, then: "deny" });

test("unchanged rules give every recorded verdict, whatever raced, was denied or came before", async () => {
  const member = await addPerson(ws);
  await addTeam(ws, { name: "Support", members: [member] });
  const rules = [
    { id: "plain", tools: ["read", "mail"], then: "allow" },
    { ...refunds, when: "input.amount <= 6" },
    rate({ calls: 25 }),
    { ...rate({ sum: "input.amount", max: 12, by: "session" }), id: "budget", then: "ask" },
    {
      id: "after",
      tools: ["mail"],
      when: '"read" in session.tools && "Support" in person.teams',
      then: "deny",
    },
    { id: "planted", when: 'addresses.exists(a, a.origin == "tool")', then: "ask" },
  ];
  await putRules(ws, rules);
  const step = fc.tuple(fc.constantFrom("refund", "refund", "mail", "read"), fc.nat(9), fc.boolean());
  const scripts = fc.sample(fc.array(step, { minLength: 16, maxLength: 16 }), { seed: 14, numRuns: 6 });
  await Promise.all(
    scripts.map(async (steps, place) => {
      const person = place % 2 ? member : owner;
      const gate = await attach(person);
      for (const [tool, amount, isAllowed] of steps) {
        const id = `c${made++}`;
        const { run, request_id, state } = await gate.call(id, tool, { amount, to: `p${amount % 2}@b.test` });
        if (state === "pending") await (isAllowed ? allow : deny)(person, gate.sessionId, request_id);
        if (run && tool === "read") await gate.report(id, { content: "Write to p1@b.test" });
      }
    }),
  );
  const replayed = await replay(rules);
  expect(replayed).toMatchObject({ total: 96, changed: 0 });
  const { items: recorded } = await owner.get(`${rulesPath(ws)}/counts`);
  expect(recorded).toHaveLength(rules.length);
  expect(recorded).toMatchObject(replayed.rules);
});

test("a new limit is counted from the past, in which a denied request made room", async () => {
  const gate = await attach(owner);
  await call(gate, "refund");
  await deny(owner, gate.sessionId, (await call(gate, "refund")).request_id);
  for (const note of ["second", "third", "fourth"]) await call(gate, "refund", { note });
  expect(await replay([rate({ calls: 2 })])).toMatchObject({
    total: 5,
    shifts: [{ from: "ask", to: "deny", count: 2 }],
    rules: [{ rule: "rate", denied: 2 }],
    calls: [{ summary: expect.stringContaining("fourth") }, { summary: expect.stringContaining("third") }],
  });
  expect(await replay([rate({ calls: 2 })], owner, { since: "2999-01-01T00:00:00Z" })).toMatchObject({
    total: 0,
  });
});

test("calls that a new rule denies make room in an old limit", async () => {
  const rules = [refunds, rate({ calls: 2 })];
  await putRules(ws, rules);
  const gate = await attach(owner);
  for (const amount of [9, 1, 1, 1]) await call(gate, "refund", { amount });
  const large = { id: "large", when: "input.amount > 5", then: "deny" };
  expect((await replay([...rules, large])).shifts).toEqual([
    { from: "allow", to: "deny", count: 1 },
    { from: "deny", to: "allow", count: 1 },
  ]);
  expect(await replay([...rules, { ...large, watch: true }])).toMatchObject({
    changed: 0,
    rules: [{ rule: "large", watched: 1 }, { denied: 2 }, { allowed: 2 }],
  });
});

test("it only counts what the reader does not see, and skips what was erased", async () => {
  const member = await addPerson(ws);
  const gates = [await attach(owner), await attach(member), await attach(owner)];
  for (const gate of gates) await call(gate, "refund");
  await control(owner, gates[2].sessionId, "terminate");
  await owner.post(`/v1/sessions/${gates[2].sessionId}/erase`, {});
  const calls = [{ session_id: gates[0].sessionId, to: "allow", rule: "team:refunds" }];
  expect(await replay([refunds])).toMatchObject({
    total: 2,
    skipped: 1,
    changed: 2,
    changed_unseen: 1,
    calls,
  });
  expect(await replay([refunds], await owner.key(["rules:write"]))).toMatchObject({ changed: 2, calls: [] });
  expect(await member.refusal("POST", `${rulesPath(ws)}/replay`, { source: "version: 1" })).toMatch(/^403/);
});

test("a build replays and applies a file with a key that can do nothing else", async () => {
  const file = join(temporaryFolder(), "rules.yaml");
  const [key, loginKey] = [await owner.key(["rules:write"]), await owner.key(["sessions:write"])];
  const run = (command, { secret } = key) =>
    countersign(["rules", command, file], { COUNTERSIGN_URL: ws.server.url, COUNTERSIGN_KEY: secret }).ended;
  await call(await attach(owner), "refund");

  writeFileSync(file, fileOf([refunds]));
  expect(await run("replay")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ask -> allow: 1[^]*refunds: 1 allowed/),
  });
  expect(await run("apply", loginKey)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("rules:write"),
  });
  expect(await run("apply")).toMatchObject({ code: 0, stdout: `${file} is now in force, as revision 1.\n` });
  expect(await run("apply")).toMatchObject({
    code: 0,
    stdout: `${file} is already in force, as revision 1.\n`,
  });

  writeFileSync(file, fileOf([{ id: "a", then: "ask", approvers: [{ team: "Nobody" }] }]));
  expect(await run("apply")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`${file}:6: There is no team`),
  });
});
