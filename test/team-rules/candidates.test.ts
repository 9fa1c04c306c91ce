import fc from "fast-check";
import { inspect, inspectedCall } from "../../policy";
import { candidateRules } from "../../policy/team-rules/candidates";
import { compileCondition } from "../../policy/team-rules/cel/condition";
import { BOOL } from "../../policy/team-rules/cel/types";
import { Views } from "../../policy/team-rules/views";
import { compiled, judged } from "./support";

const context = {
  operation: "",
  session: { tools: ["WebFetch"], agent: "", profile: "attached", hosted: false, confined: false },
  person: { email: "kim@example.test", teams: ["Platform"] },
  now: "2026-01-05T10:00:00Z",
  origins: [],
};

function viewsOf(command) {
  const call = { tool: "Bash", input: { command } };
  return new Views(inspectedCall(call, inspect(call, null)), context);
}

const candidates = (ruleSet, command) =>
  candidateRules(ruleSet, "Bash", "", viewsOf(command)).map(({ id }) => id);

test("a rule about other programs, or about a push, is passed over until a call may meet it", () => {
  const ruleSet = compiled([
    { id: "destroy", when: 'command.program == "terraform" && "destroy" in command.args', then: "deny" },
    { id: "fetch", when: '"WebFetch" in session.tools && command.program.matches("^curl$")', then: "ask" },
    { id: "force", when: "push != null && push.forced", then: "deny" },
    { id: "paths", when: 'paths.exists(p, p.access == "write")', then: "ask" },
  ]);
  expect(candidates(ruleSet, "cat a")).toEqual(["paths"]);
  expect(candidates(ruleSet, "cat a; sudo Terraform plan")).toEqual(["destroy", "paths"]);
  expect(candidates(ruleSet, "git status")).toEqual(["paths"]);
  expect(candidates(ruleSet, "git push origin work")).toEqual(["force", "paths"]);
  expect(candidates(ruleSet, "$X a")).toEqual(["destroy", "fetch", "force", "paths"]);
});

test("a rule that is passed over spends no budget, and one that is not still fails closed past it", () => {
  const rules = [
    { when: 'input.command.matches("(prod|live)[a-z-]*db") && command.program == "psql"', then: "deny" },
  ];
  const long = Array.from({ length: 400 }, (_, n) => `echo line ${n}`).join("\n");
  expect(judged(rules, long).verdict).toBe("allow");
  expect(judged(rules, `${long}\npsql`)).toMatchObject({
    verdict: "deny",
    reason: expect.stringContaining("cost"),
  });
});

const value = fc.constantFrom(
  "command.program",
  'command["program"]',
  "command.args[0]",
  "command.folder",
  "command.env.A",
  "input.command",
  "push.branch",
  "person.email",
  "tool",
  '"git"',
  '"cat"',
);
const list = fc.oneof(
  fc.constantFrom("command.args", "session.tools", "paths.map(p, p.path)", "command.env.map(k, k)"),
  fc.tuple(value, value).map((items) => `[${items}]`),
);
const { condition } = fc.letrec((tie) => ({
  condition: fc.oneof(
    { depthSize: "small", maxDepth: 3 },
    fc.constantFrom('command.program == "git"', 'command.program != "cat"', "push != null"),
    fc.constantFrom(
      "push == null",
      "push.forced",
      "has(push.branch)",
      "has(input.command)",
      "has(command.program)",
      "has(command.env.A)",
      '"A" in command.env',
      "size(command) == 4",
      "type(push) == null_type",
      "now.getHours() == 10",
    ),
    fc.tuple(value, value).map(([left, right]) => `${left} == ${right}`),
    fc.tuple(value, list).map(([item, items]) => `${item} in ${items}`),
    fc.tuple(value, value).map(([key, other]) => `${other} in {${key}: 1}`),
    fc.tuple(value, value).map(([item, other]) => `{"a": ${item}}.a == ${other}`),
    fc
      .tuple(list, fc.constantFrom("all", "exists", "exists_one"), value)
      .map(([items, macro, item]) => `${items}.${macro}(x, x == ${item})`),
    fc.tuple(list, value).map(([items, item]) => `size(${items}.filter(x, x == ${item})) > 0`),
    tie("condition").map((inner) => `!(${inner})`),
    tie("condition").map((inner) => `has(((${inner}) ? input : {"a": 1}).a)`),
    fc
      .tuple(tie("condition"), fc.constantFrom("&&", "||", "=="), tie("condition"))
      .map(([left, operator, right]) => `(${left}) ${operator} (${right})`),
    fc
      .tuple(tie("condition"), tie("condition"), tie("condition"))
      .map(([test, ifSo, ifNot]) => `(${test}) ? (${ifSo}) : (${ifNot})`),
  ),
}));

const COMMANDS = [
  "",
  "cat git",
  "cat $X",
  "A=git cat cat",
  "git push -f origin git",
  "cat a && git status",
  "sudo git push",
  "$X a",
];

test("a rule that is passed over would have been false for every command of the call", () => {
  let passedOver = 0;
  fc.assert(
    fc.property(condition, (when) => {
      const rule = { then: "deny", condition: compileCondition(when, BOOL) };
      const ruleSet = { rules: [rule] };
      for (const command of COMMANDS.filter((each) => candidates(ruleSet, each).length === 0)) {
        const { variables } = rule.condition;
        const views = [
          ...viewsOf(command).ofAnything(variables),
          ...viewsOf(command).ofEachCommand(variables),
        ];
        const outcomes = rule.condition.evaluate(views.map(({ bindings }) => bindings));
        expect({ command, outcomes }).toEqual({ command, outcomes: views.map(() => ({ value: false })) });
        passedOver++;
      }
    }),
    { seed: 20_261_231, numRuns: 1000 },
  );
  expect(passedOver).toBeGreaterThan(300);
});
