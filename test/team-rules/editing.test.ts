import { parse } from "yaml";
import { BLANK, ruleFrom } from "../../console/rules/form/common-rules";
import { compileRules, looseningOf } from "../../policy/team-rules";
import { withRule } from "../../policy/team-rules/add-rule";
import { compiled, fileOf, judged } from "./support";

describe("adding a rule to a file", () => {
  const rule = { id: "new", tools: ["a"], when: '!(input.x == "a: #b")', then: "deny" };

  test.each([
    ["nothing", "", []],
    ["no list", "version: 1", []],
    ["an empty heading", "version: 1\nrules:\ntests: []\n", []],
    ["a list on one line", "version: 1\nrules: [{id: a, then: ask}]\n", ["a"]],
    ["no indent and no last line end", "version: 1\nrules:\n- id: a\n  then: ask", ["a"]],
    ["CRLF and a BOM", "\uFEFFversion: 1\r\nrules:\r\n    - {id: a, then: ask} # why\r\ntests: []", ["a"]],
    [
      "a folded text last",
      "version: 1\nrules:\n  - id: a\n    then: ask\n    when: >\n      true\n\n# x\ntests:",
      ["a"],
    ],
    ["a remark last", "version: 1\nrules:\n  - id: a\n    then: ask\n    # so\n  # and\ntests:", ["a"]],
  ])("%s", (_, source, ids) => {
    const added = withRule(source, rule);
    expect(compileRules(added).issues).toBeUndefined();
    expect(parse(added).rules).toEqual([...ids.map((id) => expect.objectContaining({ id })), rule]);
  });

  test("the lines that are there stay, an id is not taken twice, and a broken file is left alone", () => {
    const head = "# ours\nversion:   1\nrules:\n  - {id: NEW,   then: 'ask'}\n";
    expect(withRule(`${head}tests:  []\n`, { id: "new", then: "deny" })).toBe(
      `${head}  - id: new-2\n    then: deny\ntests:  []\n`,
    );
    for (const broken of ["version: [", "words", "- a", "version: 1\nrules: 7"])
      expect(withRule(broken, rule)).toBeNull();
  });
});

describe("the console's form", () => {
  const call = (tool, input) => ({ tool, input });
  const write = (file_path) => call("Write", { file_path, content: "" });
  const mail = (to) => call("mail", { to });

  test.each([
    [{ command: " terraform  destroy ", then: "deny" }, "terraform -chdir=x destroy", "terraform plan"],
    [{ command: "tracker show", then: "allow" }, "tracker show 7", "tracker delete show"],
    [
      { kind: "tool", tools: ["refund"], parameter: "order.total", value: "500" },
      call("refund", { order: { total: 501 } }),
      call("refund", { order: { total: 500 } }),
    ],
    [
      { kind: "tool", tools: ["*"], parameter: "to-env", comparison: "==", value: 'a "b"' },
      call("x", { "to-env": 'a "b"' }),
      call("x", { "to-env": "a" }),
    ],
    [
      { kind: "tool", tools: ["x"], parameter: "in", comparison: "==", value: "true" },
      call("x", { in: true }),
      call("x", { in: false }),
    ],
    [{ kind: "files", folder: "./deploy/" }, write("deploy/web.yaml"), write("deployment.md")],
    [{ kind: "push", branches: ["main"], then: "deny" }, "git push origin main", "git push origin fix"],
    [{ kind: "addresses", tools: ["mail"], domains: ["@Ours.test"] }, mail("a@b.test"), mail("a@ours.test")],
    [{ kind: "rate", tools: ["x"], calls: "0", then: "deny" }, call("x", {}), call("y", {})],
  ])("%j", (answers, covered, other) => {
    const { rule, faults } = ruleFrom({ ...BLANK, ...answers });
    expect(Object.values(faults).filter(Boolean)).toEqual([]);
    const { rules } = parse(withRule("", rule));
    expect(judged(rules, covered)).toMatchObject({ verdict: rule.then, rule: `team:${rule.id}` });
    expect(judged(rules, other).rule).not.toBe(`team:${rule.id}`);
  });

  test.each([
    [{ command: "./deploy.sh" }, "command"],
    [{ command: "rm *" }, "command"],
    [{ kind: "tool", tools: ["x"], parameter: "amount", value: "1,500" }, "value"],
    [{ kind: "tool", tools: ["x"], value: "5" }, "parameter"],
    [{ kind: "files", folder: "../x" }, "folder"],
    [{ kind: "push", branches: ["release/*"] }, "branches"],
    [{ kind: "rate", tools: ["x"], calls: "" }, "calls"],
  ])("%j would not do what it says, and is refused", (answers, field) => {
    expect(ruleFrom({ ...BLANK, ...answers }).faults[field]).toEqual(expect.any(String));
  });
});

test("each way in which a revision loosens the rules is told, and tightening is not", () => {
  const ask = { then: "ask", tools: ["a"], approvers: [{ team: "Finance", count: 2 }] };
  const told = (before, after) => looseningOf(compiled(before), compiled(after));
  for (const [after, words] of [
    [[], "is removed"],
    [[{ ...ask, watch: true }], "only watches"],
    [[{ ...ask, when: "input.x > 1" }], "may stop fewer"],
    [[{ ...ask, approvers: [{ team: "Finance" }] }], "how many"],
    [[ask, { then: "allow" }], "without asking"],
  ])
    expect(told([ask], after)).toEqual([expect.stringContaining(words)]);
  expect(told([{ then: "deny" }], [{ then: "ask" }])).toEqual([expect.stringContaining("no longer denies")]);
  expect(told([{ then: "allow" }], [{ then: "allow", unconfined: true }])).toHaveLength(1);
  const { ruleSet } = compileRules(fileOf([], { folders: { write: ["~/src"] } }));
  expect(looseningOf(null, ruleSet)).toEqual(["Agents can write in ~/src without asking."]);
  expect(
    told([ask, { then: "allow" }], [{ then: "deny", tools: ["a"] }, { then: "allow", watch: true }, ask]),
  ).toEqual([]);
});
