import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Ajv from "ajv";
import { parse } from "yaml";
import { compileRules, runTests, warningsOn } from "../../policy/team-rules";
import { compiled, fileOf } from "./support";

const root = join(__dirname, "../..");
const examples = readdirSync(join(root, "examples"))
  .filter((name) => name.endsWith(".rules.yaml"))
  .map((name) => join(root, "examples", name));
const folder = mkdtempSync(join(tmpdir(), "rules-"));
afterAll(() => rmSync(folder, { recursive: true }));

const run = (...args) =>
  spawnSync(process.execPath, [join(root, "dist/cli/main.js"), ...args], { encoding: "utf8" });
const withField = (...lines) =>
  ["version: 1", "rules:", "  - id: a", ...lines.map((line) => `    ${line}`)].join("\n");

test.each([
  [["then: ask", "aprovers: []"], 5, "no field `aprovers`. Did you mean `approvers`?"],
  [["then: alow"], 4, "Did you mean `allow`?"],
  [["tools: [x]"], 3, "`then` is missing"],
  [["then: ask", "then: allow"], 5, "`then` is given twice"],
  [["then: allow", "when:"], 5, "`when` is empty"],
  [["then: allow", "tools: []"], 5, "`tools` is empty"],
  [["then: deny", "tools: a, b"], 5, "write several as `[a, b]`"],
  [["then: allow", "when: ! has(input.a)"], 5, "takes a leading `!` for a tag"],
  [["then: deny", "tools: [*]"], 5, "takes a leading `*` for an alias"],
  [["then: deny", "tools: [*_refund]"], 5, "takes a leading `*` for an alias"],
  [["then: ask", "expires: 31d"], 5, "from 1s to 30d"],
  [["then: ask", "expires: 5"], 5, "such as `90s`"],
  [["then: ask", "expires: 5M"], 5, "such as `90s`"],
  [["then: ask", "expires: 5m", "escalate: { after: 5m, team: A }"], 6, "before the request expires"],
  [["then: deny", "approvers: [{ team: A }]"], 5, "only with `then: ask`"],
  [["then: ask", "unconfined: true"], 5, "only with `then: allow`"],
  [["then: allow", "limit: { calls: 1, per: 1h }"], 5, "`limit` goes only with"],
  [["then: deny", "limit: { sum: input.a, per: 1h }"], 5, "either `calls`, or `sum` and `max`"],
  [["then: deny", "limit: { calls: 1, per: 1h, by: sesion }"], 5, "Did you mean `session`?"],
  [["then: ask", "approvers: [{ team: A, role: admin }]"], 5, "either `team` or `role`"],
  [["then: ask", "approvers: [{ team: A, cuont: 2 }]"], 5, "Did you mean `count`?"],
  [["then: deny", "watch: yes"], 5, "true or false"],
  [["then: deny", "when: inptu.a > 1"], 5, "no variable `inptu`. Did you mean `input`?"],
  [["then: deny", 'when: command.progam == "x"'], 5, "Did you mean `program`?"],
  [["then: deny", 'when: paths.exists(p, p.acess == "read")'], 5, "Did you mean `access`?"],
  [["then: deny", 'when: paths.filter(p, true).exists(q, q["pth"] == "a")'], 5, "Did you mean `path`?"],
  [["then: deny", 'when: addresses.exists(a, a.kind in ["emial"])'], 5, "Did you mean `email`?"],
  [["then: deny", 'when: tool.startWith("x")'], 5, "Did you mean `startsWith`?"],
  [["then: deny", 'when: command.args.contains("x")'], 5, "Use `in` or `exists`"],
  [["then: deny", 'when: command.args == "x"'], 5, "compares a list with text"],
  [["then: deny", "when: input.a = 1"], 5, "Compare with `==`"],
  [["then: deny", "when: input.a and input.b"], 5, "Write `&&`"],
  [["then: deny", "when: has(input)"], 5, "`has` takes a field"],
  [["then: deny", "when: tool"], 5, "must give true or false, and gives text"],
  [["then: deny", "when: tool.matches(input.a)"], 5, "written out"],
  [["then: deny", 'when: tool.matches("(")'], 5, "no RE2 pattern"],
  [["then: deny", "when: paths.exists(input, true)"], 5, "`input` is taken"],
  [["then: deny", `when: ${"1 + ".repeat(2000)}1 > 0`], 5, "over the limit of 4,096 characters"],
  [["then: deny", "when: a ? b : c"], 5, "`when: >`"],
])("%j is refused at its line", (lines, line, message) => {
  expect(compileRules(withField(...lines)).issues).toContainEqual({
    line,
    message: expect.stringContaining(message),
  });
});

test.each([
  ["", "starts with `version: 1`"],
  ["version: 2", "`version` must be `1`"],
  ["version: 1\n---\nversion: 1", "A second document"],
  ["version: 1\nfolders: { read: [src] }", "starts with `/` or `~/`"],
  ["version: 1\nfolders: { write: [~/a/../.ssh] }", "plain path"],
  [
    fileOf([
      { id: "a", then: "ask" },
      { id: "A", then: "deny" },
    ]),
    "is called `A` too",
  ],
  [fileOf(Array.from({ length: 1001 }, (_, n) => ({ id: `r${n}`, then: "ask" }))), "over the limit of 1,000"],
  [
    fileOf([{ id: "a", then: "ask", when: `${"[1].all(a, ".repeat(17)}true${")".repeat(17)}` }]),
    "nested past the limit",
  ],
  [
    fileOf(
      Array.from({ length: 200 }, (_, n) => ({ id: `r${n}`, then: "ask", when: 'tool.matches("a{999}")' })),
    ),
    "patterns are over",
  ],
  [`version: 1\n${Array.from({ length: 25_000 }, (_, n) => `k${n}: 1`).join("\n")}`, "no field `k0`"],
  [fileOf([{ id: "a", then: "ask", when: `1${"+1".repeat(2000)} > 0` }]), "limit of 100 operations"],
  [`version: 1\n#${"x".repeat(256 * 1024)}`, "over the limit of 256 KiB"],
  [`version: 1\nrules: ${"[".repeat(100_000)}`, "not YAML"],
])("faulty file %# is refused", (source, message) => {
  expect(compileRules(source).issues).toContainEqual({
    line: expect.any(Number),
    message: expect.stringContaining(message),
  });
});

test("letter case, spaces, line ends and a lone item give the rules of a clean file", () => {
  const rulesOf = (source) => compileRules(source).ruleSet.rules.map(({ line, ...rule }) => rule);
  const clean = withField("tools: [x]", "then: ask", "expires: 3d", "approvers: [{ role: admin }]");
  const typed = withField("tools:  x ", "then: ASK ", "", "expires: 3 D", "approvers: { role: Admin }");
  for (const end of ["\r\n", "\r"])
    expect(rulesOf(`\uFEFF${typed.replaceAll("\n", end)}${end}`)).toEqual(rulesOf(clean));
});

test("a failing test gives its line, and what it got", () => {
  const source = `${withField("tools: [x]", "then: deny")}\ntests:\n  - { tool: x, expect: deny }\n  - { tool: x, expect: ask }\n  - { tool: x, expect: deny, rule: aa }`;
  expect([...runTests(compileRules(source).ruleSet)]).toEqual([
    null,
    { line: 8, message: expect.stringContaining("expects ask, and gets deny by `team:a`") },
    { line: 9, message: expect.stringContaining("Did you mean `a`?") },
  ]);
});

test("what is allowed and seldom meant gets a warning", () => {
  const ruleSet = compiled([
    { then: "allow" },
    { then: "deny", tools: ["Bash"], when: "push.forced" },
    { then: "ask", when: "input.amount > 1" },
    { then: "ask", tools: ["refnud", "ref*"], agents: ["suport"] },
  ]);
  expect(
    warningsOn(ruleSet, { tools: ["refund"], agents: ["support"] }).map(({ message }) => message),
  ).toEqual([
    expect.stringContaining("will allow every call"),
    expect.stringContaining("push != null"),
    expect.stringContaining("lacks the field"),
    expect.stringContaining("never been seen here. Did you mean `refund`?"),
    expect.stringContaining("Did you mean `support`?"),
  ]);
});

test.each([
  [{ tools: ["refund"] }, "names the tool `refund`, which has never been seen here."],
  [
    { tools: ["Read"], when: 'command.program == "rm"' },
    "reads `command`, which only a shell call has. Give it `tools: [Bash]`, or read `input`.",
  ],
  [
    { tools: ["Read"], escalate: { after: "1h", team: "On-call" } },
    "never escalates, since a request expires after 10m. Give it `expires`.",
  ],
])("%j gets the one warning that it %s", (rule, message) => {
  const warnings = warningsOn(compiled([{ ...rule, then: "ask" }]), {
    tools: [],
    agents: [],
    requestTtlSeconds: 600,
  });
  expect(warnings).toMatchObject([{ message: `\`r0\` ${message}` }]);
});

test.each(examples)("%s passes its tests, and fits the JSON Schema", (file) => {
  expect(run("rules", "test", file)).toMatchObject({
    status: 0,
    stderr: "",
    stdout: expect.stringMatching(/\d+ tests pass/),
  });
  const schema = JSON.parse(readFileSync(join(root, "schema/rules.schema.json"), "utf8"));
  const fits = new Ajv({ validateFormats: false }).compile(schema);
  const written = parse(readFileSync(file, "utf8"));
  expect(fits(written)).toBe(true);
  expect(fits({ ...written, rules: [{ id: "a", then: "maybe" }] })).toBe(false);
});

test("`rules test` exits 1 with each fault's line, and refuses what is not UTF-8", () => {
  const file = join(folder, "rules.yaml");
  writeFileSync(file, withField("then: deny", "when: tol == 1"));
  expect(run("rules", "test", file)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`${file}:5: `),
  });
  writeFileSync(file, withField("then: deny", "reason: café"), "latin1");
  expect(run("rules", "test", file)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("not UTF-8"),
  });
});

test("`check --rules` gives the verdict under a file", () => {
  const { stdout } = run(
    "check",
    "--workspace",
    folder,
    "--json",
    "--rules",
    examples[0],
    "env terraform apply",
  );
  expect(JSON.parse(stdout)).toMatchObject({ verdict: "ask", rule: "team:infrastructure" });
});
