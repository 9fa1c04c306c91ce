// What team rules add to a verdict, how long a full file takes to read, and whether a limit's cost grows with its count.
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { decide, defaultRules, inspect, inspectedCall, localFiles } = require("../../dist/policy");
const { compileRules, rulesMet, teamRulesFor } = require("../../dist/policy/team-rules");
const { median, milliseconds, report } = require("./measure");
const { hundredRules, rulesFile } = require("./rules-file");
const { serve } = require("./support");

const CONTEXT = {
  operation: "",
  session: { tools: ["Read", "Bash"], agent: "coder", profile: "attached", hosted: false, confined: false },
  person: { email: "owner@bench.example", teams: ["Platform"] },
  now: new Date().toISOString(),
  origins: [],
};

function addedToVerdict(name, calls) {
  const { ruleSet } = compileRules(rulesFile(hundredRules(calls[0].tool)));
  const files = localFiles({ workspace: join(__dirname, "../..") });
  const inspected = calls.map((call) => inspectedCall(call, inspect(call, files)));
  const rules = defaultRules();
  const judges = [
    (call) =>
      decide(call, { ...rules, team: teamRulesFor(ruleSet, call, rulesMet(ruleSet, call, CONTEXT), {}) }),
    (call) => decide(call, rules),
  ];
  const times = judges.map(() => []);
  for (let round = 0; round < 20_000; round++) {
    for (const [place, judge] of judges.entries()) {
      // A copy, so that nothing worked out for the call in an earlier round is found again.
      const call = structuredClone(inspected[round % inspected.length]);
      const start = performance.now();
      judge(call);
      times[place].push((performance.now() - start) * 1000);
    }
  }
  const [withRules, without] = times.map((list) => median(list.slice(10_000)));
  report(`A verdict on ${name}, under 100 rules of which 10 cover it`, "µs", withRules, "no rules", without);
}

async function limitAfter(counts) {
  const server = await serve();
  const path = `/v1/workspaces/${server.workspaceId}/rules`;
  const rules = counts.flatMap((count) => [
    { id: `allow-${count}`, tools: [`tool${count}`], then: "allow" },
    { id: `limit-${count}`, tools: [`tool${count}`], limit: { calls: 1e9, per: "1d" }, then: "deny" },
  ]);
  await server.owner.api(path, { source: rulesFile(rules), expected_revision: 0 }, "PUT");
  for (const count of counts) {
    await server.sql(
      `INSERT INTO limit_entries (call_id, rule_id, workspace_id, key, keys, amount, counted_at, keep_until)
       SELECT gen_random_uuid(), $1, $2, $2, '{}', 0, now() - n * interval '1 day' / $3::int, now() + interval '1 day'
       FROM generate_series(1, $3::int) n`,
      [`limit-${count}`, server.workspaceId, count],
    );
  }
  await server.sql("VACUUM ANALYZE");
  const { call } = await server.attach();
  const times = counts.map(() => []);
  for (let round = 0; round < 1000; round++) {
    for (const [place, count] of counts.entries())
      times[place].push(await milliseconds(() => call("", { tool: `tool${count}`, input: {} })));
  }
  return times.map((list) => median(list.slice(500)));
}

module.exports = async function rules() {
  const lines = readFileSync(join(__dirname, "../policy-commands.jsonl"), "utf8").trim().split("\n");
  addedToVerdict(
    "a shell command",
    lines.map((line) => JSON.parse(line)),
  );
  addedToVerdict("a refund", [
    { tool: "refund", input: { amount: 20, note: "Late parcel, for kim@customer.test" } },
  ]);

  const thousand = Array.from({ length: 10 }, (_, n) => hundredRules("Bash", `set${n}`)).flat();
  const time = await milliseconds(() => compileRules(rulesFile(thousand)).ruleSet.rules);
  console.log(`Reading a file of 1,000 rules: ${time.toFixed(0)} ms`);

  const [few, many] = await limitAfter([1000, 1_000_000]);
  report("A call under a limit that holds a million", "ms", many, "one that holds a thousand", few);
};
