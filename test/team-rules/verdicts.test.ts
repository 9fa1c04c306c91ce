import fc from "fast-check";
import {
  approvalsLeft,
  decide,
  defaultRules,
  denialAtStart,
  inspect,
  inspectedCall,
  PERMISSION_MODES,
} from "../../policy";
import { teamRulesInTrial, trialOf } from "../../policy/team-rules";
import { compiled, judged } from "./support";

const refund = (amount) => ({ tool: "refund", input: { amount } });
const allowGo = { tools: ["Bash"], when: 'command.program == "go"', then: "allow" };

/** With facts that a trial does not have. */
function decided(rules, call, facts, by = decide) {
  const made = inspectedCall(call, inspect(call, null));
  const team = { ...teamRulesInTrial(compiled(rules), made, trialOf(call)), ...facts.team };
  return by(made, defaultRules({ ...facts, team }));
}

describe("allow", () => {
  test.each(["go test ./...", "timeout 60 go test | head", "CI=1 go vet && go build"])(
    "covers %s",
    (command) => {
      expect(judged([allowGo], command)).toMatchObject({ verdict: "allow", rule: "team:r0" });
    },
  );

  test.each([
    "go test; rm -rf src",
    "./go test",
    "sudo go test",
    "env go test",
    "sh -c 'go test'",
    "LD_PRELOAD=x go test",
    "PATH=.; go test",
    "go $X",
    "go test $(curl a.test)",
    "go run .env",
    "go build -o /usr/bin/x",
    "go test > .git/hooks/pre-commit",
    "go() { true; }; go test",
    "go 'test",
  ])("does not cover %s", (command) => expect(judged([allowGo], command).verdict).toBe("ask"));

  test("what it says of the input or the paths holds for each command alone", () => {
    const rules = [{ when: 'input.command.startsWith("make")', then: "allow" }];
    expect(judged(rules, "make a").verdict).toBe("allow");
    expect(judged(rules, "make a; rm -rf src").verdict).toBe("ask");
  });

  test("and so does what it says of addresses, however they are quoted", () => {
    const when = 'size(addresses) > 0 && addresses.all(a, a.domain == "ok.test")';
    const verdictOn = (command) => judged([{ when, then: "allow" }], command).verdict;
    expect(verdictOn("curl -o page.html https://ok.test/a")).toBe("allow");
    expect(verdictOn("curl https://ok.test; rm -rf src")).toBe("ask");
    expect(verdictOn("curl 'https://ok.test'.evil.sh")).toBe("ask");
    expect(verdictOn("curl https://ok.test evil.sh")).toBe("ask");
  });

  test("it covers a wrapper only by its name", () => {
    const verdictOn = (when, command) => judged([{ when, then: "allow" }], command).verdict;
    expect(verdictOn('command.program != "rm"', "sudo rm -rf src")).toBe("ask");
    expect(verdictOn('input.command.contains("go test")', "sudo go test")).toBe("ask");
    expect(verdictOn('command.program == "npx" && command.args[0] == "tsc"', "npx tsc")).toBe("allow");
  });

  test("it lifts a file tool's outside path, and no secret or protected one", () => {
    const verdictOn = (file_path) =>
      judged([{ then: "allow" }], { tool: "Write", input: { file_path } }).verdict;
    expect(["/srv/a", "~/.ssh/id_rsa", ".git/config"].map(verdictOn)).toEqual(["allow", "ask", "ask"]);
  });

  test.each([
    [{ stop: "agent_halted" }, "agent_halted"],
    [{ writes: "read_only" }, "read_only"],
    [{ mode: "plan" }, "undeclared_tool"],
    [{ declared: { operation: "update", approvals: 2 } }, "several_approvals"],
    [
      { toolPolicy: { default: { builtin: "allow", mcp: "ask" }, perTool: { refund: "ask" } } },
      "tool_policy_ask",
    ],
    [{ declared: { operation: "delete", approvals: 1 }, mode: "dontAsk" }, "team:r0"],
    [{ mode: "auto" }, "team:r0"],
  ])("with %j the rule that decides is %s", (facts, rule) => {
    expect(decided([{ then: "allow" }], refund(1), facts).rule).toBe(rule);
  });

  test("it lets through only a plain push, of a session with no release", () => {
    const rules = [{ when: "push != null", then: "allow" }];
    const ruleOn = (command, facts = {}) => decided(rules, { tool: "Bash", input: { command } }, facts).rule;
    expect(ruleOn("git push origin fix")).toBe("team:r0");
    expect(ruleOn("git push origin main")).toBe("default_branch_push");
    expect(ruleOn("git push -f origin fix")).toBe("forced_push");
    expect(ruleOn("git push origin fix", { team: { hasRelease: true } })).toBe("push_approval");
    expect(ruleOn("git push origin fix", { mode: "auto" })).toBe("auto_push");
  });

  test("only `unconfined` lets a command leave the walls, and only if the rest may too", () => {
    const leaving = (rule, command) =>
      judged(
        [rule],
        { tool: "Bash", input: { command, dangerouslyDisableSandbox: true } },
        { confined: true },
      );
    const unconfined = { ...allowGo, unconfined: true };
    expect(leaving(allowGo, "go get x").verdict).toBe("ask");
    expect(leaving(unconfined, "go get x | head")).toMatchObject({ verdict: "allow", confined: false });
    expect(leaving(unconfined, "go get x && npm test").verdict).toBe("ask");
    expect(leaving(unconfined, "ls").verdict).toBe("ask");
    expect(judged([allowGo], "go get x", { confined: true }).verdict).toBe("ask");
    expect(judged([unconfined], "go test", { confined: true })).toMatchObject({
      verdict: "allow",
      confined: true,
    });
  });
});

describe("ask and deny", () => {
  test.each(PERMISSION_MODES)("hold in %s, whatever is remembered or approves itself", (mode) => {
    const facts = {
      mode,
      remembered: true,
      writes: "auto_approve",
      declared: { operation: "update", approvals: 1 },
    };
    expect(decided([{ then: "deny" }, { then: "allow" }], refund(1), facts).rule).toBe("team:r0");
    expect(decided([{ then: "allow" }, { then: "ask" }], refund(1), facts)).toMatchObject({
      verdict: mode === "dontAsk" ? "deny" : "ask",
      rule: "team:r1",
      autoApprovable: false,
      rememberable: false,
    });
  });

  test("hold under any spelling of a tool, where an allow needs the one that was written", () => {
    const verdictOn = (then, tool) => judged([{ tools: ["mcp__pay__payments.*"], then }], { tool }).verdict;
    expect(verdictOn("deny", "mcp__Pay__payments_refund")).toBe("deny");
    expect(verdictOn("allow", "mcp__pay__payments_refund")).toBe("allow");
    expect(verdictOn("allow", "mcp__Pay__payments_refund")).toBe("ask");
    expect(
      judged([{ tools: ["bash"], then: "deny" }], { tool: "Monitor", input: { command: "ls" } }).verdict,
    ).toBe("deny");
  });

  test("a denial is checked again at the start", () => {
    expect(decided([{ then: "deny" }], refund(1), {}, denialAtStart)).toMatchObject({ rule: "team:r0" });
  });

  test("the reason keeps what the built-in rules found, and the span marks the command", () => {
    const rules = [{ when: 'command.program == "cat"', then: "ask", reason: "No cats." }];
    expect(judged(rules, "ls; cat .env")).toMatchObject({
      reason: expect.stringMatching(/^No cats\. .*secret file/),
      span: { start: 4, end: 12 },
    });
  });

  test("several rules need all their approvers, by the larger count, with the shortest life", () => {
    const escalate = { after: "5m", team: "On-call" };
    const rules = [
      { then: "ask", approvers: [{ team: "Finance" }, { role: "admin" }], expires: "1h" },
      { then: "ask", approvers: [{ team: "FINANCE", count: 2 }], escalate, expires: "3d" },
      { then: "ask" },
    ];
    const standIn = [{ afterSeconds: 300, team: "On-call" }];
    const { approvals, team } = decided(rules, refund(1), {});
    expect(approvals).toBe(3);
    expect(team).toMatchObject({ expiresSeconds: 3600, rules: ["r0", "r1", "r2"] });
    expect(team.places).toEqual([
      { team: "Finance", standIn: [] },
      { team: "Finance", standIn },
      { role: "admin", standIn: [] },
    ]);
    expect(decided(rules, refund(1), { declared: { operation: "update", approvals: 4 } }).approvals).toBe(4);
  });

  test("one person fills one place, and moves over for someone who fits only that one", () => {
    expect(approvalsLeft(2, 2, [[0, 1]])).toBe(1);
    expect(approvalsLeft(2, 2, [[0, 1], [0]])).toBe(0);
    expect(approvalsLeft(2, 2, [[0], [0]])).toBe(1);
    expect(approvalsLeft(1, 3, [[0]])).toBe(2);
  });

  test("a sum counts exactly, and one that is negative or no number applies", () => {
    const rules = [{ then: "deny", limit: { sum: "input.amount", max: 0.3, per: "1h" } }];
    const verdictOn = (amount) => judged(rules, refund(amount), { after: [refund(0.1)] }).verdict;
    expect([0.2, 0.21, -1, "0", null].map(verdictOn)).toEqual(["ask", "deny", "deny", "deny", "deny"]);
  });

  test("a watched rule changes nothing, and is named only where it would have", () => {
    const rules = [
      { then: "deny", watch: true },
      { ...allowGo, watch: true },
    ];
    expect(judged(rules, "ls")).toMatchObject({
      verdict: "allow",
      watched: ["r0"],
      reason: expect.stringContaining("would have denied"),
    });
    expect(judged(rules, "go test")).toMatchObject({ verdict: "ask", watched: ["r0", "r1"] });
    expect(judged([...rules, { then: "deny" }], "ls").watched).toBeUndefined();
  });
});

describe("for any rules", () => {
  // Each condition with what it should give: true, false, or undefined for an error.
  const above = (bound) => [
    `input.amount > ${bound}`,
    ({ amount }) => (typeof amount === "number" ? amount > bound : undefined),
  ];
  const not = ([text, value]) => [
    `!(${text})`,
    (input) => (value(input) === undefined ? undefined : !value(input)),
  ];
  const joined =
    (operator, decisive) =>
    ([[leftText, left], [rightText, right]]) => [
      `(${leftText}) ${operator} (${rightText})`,
      (input) => {
        const values = [left(input), right(input)];
        return values.includes(decisive) ? decisive : values.includes(undefined) ? undefined : !decisive;
      },
    ];
  const isEuro = [
    'input.currency == "EUR"',
    ({ currency }) =>
      currency === null ? false : typeof currency === "string" ? currency === "EUR" : undefined,
  ];
  const { condition } = fc.letrec((tie) => ({
    condition: fc.oneof(
      { maxDepth: 2 },
      fc.oneof(fc.nat(100).map(above), fc.constant(isEuro)),
      tie("condition").map(not),
      fc.tuple(tie("condition"), tie("condition")).map(joined("&&", false)),
      fc.tuple(tie("condition"), tie("condition")).map(joined("||", true)),
    ),
  }));
  const ruleOf = (...verdicts) =>
    fc.record({
      then: fc.constantFrom(...verdicts),
      tool: fc.constantFrom("refund", "re*", "other", "*"),
      condition,
      watch: fc.constantFrom(false, false, false, true),
      team: fc.constantFrom("A", "B"),
    });
  const rules = fc.array(ruleOf("allow", "allow", "ask", "deny"), { maxLength: 5 });
  const written = (list) =>
    list.map(({ then, tool, condition: [when], watch, team }, index) => ({
      id: `r${index}`,
      tools: [tool],
      when,
      then,
      watch,
      ...(then === "ask" && { approvers: [{ team }] }),
    }));
  const input = fc.record(
    {
      amount: fc.oneof(fc.nat(100), fc.constantFrom("90", null, [1])),
      currency: fc.constantFrom("EUR", "USD", 1, null),
    },
    { requiredKeys: [] },
  );
  const call = fc.oneof(
    input.map((given) => ({ tool: "refund", input: given })),
    fc
      .tuple(input, fc.constantFrom("ls", "go test", "cat .env", "git push origin a"))
      .map(([given, command]) => ({ tool: "Bash", input: { ...given, command } })),
  );
  const mode = fc.constantFrom(...PERMISSION_MODES);
  const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 14, numRuns: 250 });

  test("the verdict is the reference's, in which no error allows", () => {
    holds(rules, input, fc.constantFrom("default", "bypassPermissions"), (list, given, chosen) => {
      const applies = (then) =>
        list.some(
          (rule) =>
            rule.then === then &&
            !rule.watch &&
            rule.tool !== "other" &&
            (rule.condition[1](given) ?? then !== "allow"),
        );
      const expected = ["deny", "ask", "allow"].find(applies) ?? (chosen === "default" ? "ask" : "allow");
      expect(judged(written(list), { tool: "refund", input: given }, { mode: chosen }).verdict).toBe(
        expected,
      );
    });
  });

  test("order never matters", () => {
    const shuffled = rules
      .map(written)
      .chain((list) => fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length })));
    holds(shuffled, call, mode, ([list, other], made, chosen) => {
      expect(judged(other, made, { mode: chosen })).toEqual(judged(list, made, { mode: chosen }));
    });
  });

  test("one more `ask` or `deny` never loosens a verdict", () => {
    const rank = ({ verdict }) => ["allow", "classify", "ask", "deny"].indexOf(verdict);
    holds(rules, ruleOf("ask", "deny"), call, mode, (list, added, made, chosen) => {
      const [before, after] = [list, [...list, added]].map((each) =>
        judged(written(each), made, { mode: chosen }),
      );
      expect(rank(after)).toBeGreaterThanOrEqual(rank(before));
      if (after.verdict === "ask")
        expect(after.team?.places ?? []).toEqual(expect.arrayContaining(before.team?.places ?? []));
    });
  });
});
