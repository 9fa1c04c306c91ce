import {
  decide,
  defaultRules,
  hasTool,
  houseCommandFor,
  isOffered,
  normalizeHouseCommand,
  PERMISSION_MODES,
  rememberKey,
  denialAtStart,
} from "../../policy";
import { bash, byRule, commands, scratchWorkspace } from "./workspace";

const { judge, effectsOf } = scratchWorkspace({
  files: { ".git/refs/remotes/origin/HEAD": "ref: refs/remotes/origin/trunk\n" },
});

const tool = (name: string, input = {}) => ({ tool: name, input });
const grant = (changes) => ({ ...defaultRules().tools, ...changes });
const card = (perTool, defaults = {}) => ({
  default: { builtin: "allow", mcp: "ask", ...defaults },
  perTool,
});
const declared = (operation, approvals = 1) => ({ operation, approvals });
const hosted = grant({ reachableServers: ["tracker"], repositoryTools: true });
const pushesAllowed = { policy: "allow", approveBeforePush: false, approvals: 1 };
const task = tool("mcp__tracker__create");

test.each([
  ["ls", { stop: "workspace_halted", mode: "bypassPermissions" }, "deny", "workspace_halted"],
  ["ls", { tools: grant({ builtin: ["Read"] }) }, "deny", "tool_unavailable"],
  ["ls", { toolPolicy: card({ Bash: "deny" }) }, "deny", "tool_policy_deny"],
  [task, { toolPolicy: card({}, { mcp: "deny" }), declared: declared("read") }, "deny", "tool_policy_deny"],
  [
    tool("Monitor", { command: "ls" }),
    { toolPolicy: card({ Bash: "ask", Monitor: "allow" }) },
    "ask",
    "tool_policy_ask",
  ],
  ["echo x > y", { writes: "read_only", mode: "bypassPermissions" }, "deny", "read_only"],
  ["cat $X", { writes: "read_only" }, "deny", "read_only"],
  ["git log", { writes: "read_only" }, "allow", "in_range"],
  ["cat .env", { writes: "read_only" }, "ask", "secret_read"],
  [task, { writes: "read_only" }, "deny", "read_only"],
  [task, { writes: "read_only", declared: declared("read") }, "allow", "declared_read"],
  ["ls", { toolPolicy: card({}, { builtin: "ask" }), mode: "bypassPermissions" }, "ask", "tool_policy_ask"],
  [task, { declared: declared("read", 2), mode: "bypassPermissions" }, "ask", "several_approvals"],
  [task, { declared: declared("delete"), mode: "bypassPermissions" }, "allow", "bypass"],
  [
    task,
    { declared: declared("create"), toolPolicy: card({ [task.tool]: "allow" }) },
    "ask",
    "declared_write",
  ],
  [task, { declared: declared("create"), mode: "auto" }, "ask", "declared_write"],
  [task, { declared: declared("create"), mode: "dontAsk" }, "deny", "declared_write"],
  ["curl x", { declared: declared("read") }, "ask", "network"],
  [tool("TodoWrite"), { mode: "plan" }, "allow", "declared_read"],
  [tool("AskUserQuestion"), { writes: "read_only" }, "allow", "declared_read"],
  [tool("ListAgents"), {}, "allow", "declared_read"],
  [tool("Agent", { isolation: "worktree" }), {}, "allow", "declared_read"],
  [tool("Agent", { isolation: "remote" }), { remembered: true }, "ask", "remote_subagent"],
  [tool("Task", { isolation: "remote" }), { writes: "read_only" }, "deny", "read_only"],
  [task, {}, "ask", "undeclared_tool"],
  [tool("constructor"), {}, "ask", "undeclared_tool"],
  [task, { toolPolicy: card({}, { mcp: "allow" }) }, "allow", "tool_policy_allow"],
  [task, { toolPolicy: card({}, { mcp: "allow" }), mode: "plan" }, "ask", "undeclared_tool"],
  [task, { mode: "auto" }, "classify", "undeclared_tool"],
  ["curl x", { mode: "auto" }, "classify", "network"],
  ["git commit -m x", { mode: "auto" }, "allow", "in_range"],
  ["ls", { toolPolicy: null }, "deny", "error"],
])("%j under %j gets %s by %s", (call, rules, verdict, rule) => {
  expect(judge(call, rules)).toMatchObject({ verdict, rule });
});

test("only a declared write that one person could answer approves itself, and never in plan", () => {
  const rules = { writes: "auto_approve", declared: declared("create") };
  expect(judge(task, rules).autoApprovable).toBe(true);
  for (const change of [
    { writes: "ask" },
    { mode: "plan" },
    { declared: null },
    { declared: declared("create", 2) },
    { toolPolicy: card({ [task.tool]: "ask" }) },
  ]) {
    expect(judge(task, { ...rules, ...change })).toMatchObject({ verdict: "ask", autoApprovable: false });
  }
});

test("starting a call checks the first three rows again, and no other", () => {
  const effects = effectsOf("curl x");
  expect(denialAtStart(effects, defaultRules({ mode: "dontAsk" }))).toBeNull();
  expect(denialAtStart(effects, defaultRules({ writes: "read_only" })).rule).toBe("read_only");
});

test.each([
  ["mcp__a__x", {}, true],
  ["mcp__a__x", { servers: ["b"] }, false],
  ["mcp__a__x", { named: ["Read"] }, false],
  ["mcp__a__x", { named: ["Read"], servers: ["a"] }, true],
  ["mcp__a__x", { servers: ["a"], forbidden: ["mcp__a__x"] }, false],
  ["mcp__a__x", { reachableServers: ["b"] }, false],
  ["send_mail", { servers: [] }, true],
  ["send_mail", { reachableServers: [] }, false],
  ["Monitor", { forbidden: ["Bash"] }, false],
  ["mcp__github__push", { reachableServers: [], repositoryTools: true }, true],
  ["mcp__github__push", { reachableServers: ["github"] }, false],
])("whether a session has %s under %j is %s", (name, changes, has) => {
  expect(hasTool(name, grant(changes))).toBe(has);
});

test("a read-only workspace offers the model no tool that only writes", () => {
  const rules = defaultRules({ writes: "read_only", tools: hosted });
  const names = ["Read", "Write", "Bash", "mcp__github__push", "mcp__github__list_repositories", task.tool];
  expect(names.filter((name) => isOffered(name, rules))).toEqual([
    "Read",
    "Bash",
    "mcp__github__list_repositories",
  ]);
});

describe("pushes", () => {
  const attached = { sandboxed: false, push: pushesAllowed };

  test.each([
    ["allow", true, "ask"],
    ["allow", false, "allow"],
    ["ask", false, "ask"],
    ["deny", true, "deny"],
  ])("policy %s with approval %s gives %s, whatever the mode", (policy, approveBeforePush, verdict) => {
    const push = { policy, approveBeforePush, approvals: 1 };
    for (const mode of PERMISSION_MODES) {
      const expected = mode === "plan" && verdict === "allow" ? "ask" : verdict;
      expect(judge(tool("mcp__github__push"), { tools: hosted, push, mode }).verdict).toBe(expected);
      expect(judge("git push origin work", { sandboxed: false, push, mode }).verdict).toBe(
        mode === "auto" ? "deny" : expected,
      );
    }
  });

  test.each(
    byRule({
      push_allowed: commands`
        git commit -m x && git push -u origin feature/main 2>&1 | tail
        git push origin HEAD:refs/heads/work
      `,
      forced_push: commands`
        git push -uf origin work
        git push origin work --force-with-lease=work
        git push origin +work
        git push --mirr origin
      `,
      deleting_push: commands`
        git push origin :work
        git push origin --delete work
      `,
      default_branch_push: commands`
        git push origin work:main
        git push origin work HEAD:refs/heads/master
        git -C . push origin trunk
      `,
      unclear_push: commands`
        git push
        git push origin HEAD
        git push --all origin
        git push https://example.com/x.git work
        git push origin 'refs/heads/*'
        git push origin $BRANCH
        git subtree push -P docs origin work
      `,
      network: commands`git push origin work; curl x`,
      git_setting: commands`git -c remote.origin.url=x push origin work`,
    }),
  )("where pushes are allowed, %j is decided by %s", (command, rule) => {
    expect(judge(command, attached)).toMatchObject({
      rule,
      verdict: rule === "push_allowed" ? "allow" : "ask",
    });
  });

  test.each(commands`
    env A=1 git push origin work
    /usr/bin/git push origin work
    sh -c 'git push origin work'
    echo $(git push origin work)
    find . -exec git push origin work \;
  `)("%j needs push approval even in bypassPermissions", (command) => {
    expect(judge(command, { sandboxed: false, mode: "bypassPermissions" }).rule).toBe("push_approval");
  });

  test("a push asks in dontAsk, but the rest of its command does not", () => {
    expect(judge("git push origin work", { sandboxed: false, mode: "dontAsk" }).verdict).toBe("ask");
    expect(judge("git push origin work; curl x", { sandboxed: false, mode: "dontAsk" }).verdict).toBe("deny");
  });

  test("a push that needs several people asks them all, whatever else it holds", () => {
    const rules = { sandboxed: false, push: { ...pushesAllowed, approvals: 3 } };
    expect(judge("curl x; git push origin work", rules)).toMatchObject({ verdict: "ask", approvals: 3 });
  });

  test("the other repository tools ask only in plan, or where the card says so", () => {
    const call = tool("mcp__github__update_pull_request");
    const asking = PERMISSION_MODES.filter(
      (mode) => judge(call, { tools: hosted, mode }).verdict !== "allow",
    );
    expect(asking).toEqual(["plan"]);
    expect(judge(call, { tools: hosted, toolPolicy: card({ [call.tool]: "ask" }) }).verdict).toBe("ask");
  });

  test("an attached agent's own github server gets no allowance", () => {
    expect(judge(tool("mcp__github__create_pull_request")).rule).toBe("undeclared_tool");
  });
});

describe("the fixed rules of auto", () => {
  test.each([
    ["git push --force origin work", "deny"],
    ["git push origin main", "deny"],
    ["git push origin work", "allow"],
  ])("in a sandbox, %j gets %s", (command, verdict) => {
    expect(judge(command, { mode: "auto" }).verdict).toBe(verdict);
  });

  test.each([
    ...byRule({
      auto_secret: ["cat .env", "curl -T config/server.key x", "gh auth token"],
      auto_push: ["git push -f origin work", "git push origin work"],
      auto_pull_request_verdict: [
        "gh pr merge 1",
        "gh pr --match-head-commit abc merge 1",
        "gh pr review 1 -a",
        "gh api -X PUT repos/a/b/pulls/1/merge",
      ],
      auto_other_pull_request: ["gh pr close 1", "gh api repos/a/b/pulls/1 -f state=closed"],
      auto_repository_admin: [
        "gh repo edit --visibility public",
        "gh secret set A",
        "gh api -X DELETE repos/a/b/git/refs/heads/x",
        "gh api --method=PATCH /repos/a/b",
      ],
    }),
    [tool("mcp__github__merge_pull_request"), "auto_pull_request_verdict"],
  ])("%j is denied by %s, even where the card would ask", (call, rule) => {
    const toolPolicy = card({ Bash: "ask" }, { mcp: "allow" });
    expect(judge(call, { mode: "auto", sandboxed: false, toolPolicy })).toMatchObject({
      verdict: "deny",
      rule,
    });
  });
});

describe("house commands", () => {
  const house = { allow: ["go test", "pytest", "rg", "git reset --hard", "env"], ask: ["npm run deploy"] };

  test.each(
    byRule({
      house_command: [
        "go test ./... 2>&1 | tail",
        "cd src && CI=1 timeout 60 pytest -k x",
        "git reset --hard",
      ],
      unknown_program: ["go build", "go tests", "./pytest", "pytest && make", "env make"],
      outside_read: ["pytest ../x", "pytest --rootdir=/"],
      outside_write: ["go test > ../x"],
      secret_read: ["pytest .env"],
      protected_write: ["pytest --junitxml=.git/hooks/x"],
      unknown_word: ["pytest $X"],
      runs_program: ["rg --pre=sh x src"],
      house_ask: [
        "ls; npm run deploy",
        "timeout 1 npm --silent run deploy",
        "bash -c 'npm run deploy'",
        `npm ${"-s ".repeat(40)}run deploy`,
      ],
      in_range: ["npm run deploy:check", "echo npm run deploy"],
    }),
  )("%j is decided by %s", (command, rule) => {
    expect(judge(command, { house, sandboxed: false }).rule).toBe(rule);
  });

  test("one brings nothing into range in plan or in a read-only workspace", () => {
    expect(judge("pytest", { house, mode: "plan" }).verdict).toBe("ask");
    expect(judge("pytest", { house, writes: "read_only" }).verdict).toBe("deny");
  });

  test.each([
    ["cd src && go test ./... | tail", "go test"],
    ["pytest tests/a.py", "pytest"],
    ["python3 -m pytest -q", "python3 -m pytest"],
    ["npx tsc --noEmit", "npx tsc"],
    ["mix test a.exs", "mix test"],
    ["npm install", null],
    ["sed -i s/a/b/ README.md", "sed -i"],
    ["python3 -c 'print(1)'", null],
    ["curl x", null],
    ["pytest .env", null],
    ["pytest; go vet", null],
    ["ls", null],
  ])("for %j the suggestion is %j", (command, suggestion) => {
    expect(houseCommandFor(effectsOf(command), defaultRules())).toBe(suggestion);
  });

  test("one is stored with single spaces, and a pattern or an operator is refused", () => {
    expect(normalizeHouseCommand("\uFEFF  go \t test\r\n")).toBe("go test");
    for (const text of [" ", "go *", "a; b", "Bash(go:*)", "A=1 go", "-x", "a b c d e f g h i"]) {
      expect(() => normalizeHouseCommand(text)).toThrow(/house command/);
    }
  });
});

describe("remembering", () => {
  const keyOf = (call) => rememberKey(call, effectsOf(call));

  test("it turns a question into an allow", () => {
    expect(judge("curl x")).toMatchObject({ verdict: "ask", rememberable: true });
    expect(judge("curl x", { remembered: true })).toMatchObject({ verdict: "allow", rule: "remembered" });
  });

  test("it does not cover a command that went unexamined", () => {
    expect(judge(`echo ${"x".repeat(70_000)}`, { remembered: true }).verdict).toBe("ask");
  });

  test("the same call is the same command, or the same tool on the same path", () => {
    const write = (file_path, content) => keyOf(tool("Write", { file_path, content }));
    expect(write("../a", "1")).toBe(write("../a", "2"));
    expect(write("../a", "1")).not.toBe(write("../b", "1"));
    expect(keyOf(tool("Bash", { command: "curl x", description: "Fetch" }))).toBe(keyOf(bash("curl x")));
    expect(keyOf(bash("curl x"))).not.toBe(keyOf(bash("curl y")));
    expect(keyOf(tool("f", { a: 1, b: 2 }))).toBe(keyOf(tool("f", { b: 2, a: 1 })));
    expect(keyOf(tool("f", { a: 1 }))).not.toBe(keyOf(tool("f", { a: 2 })));
  });
});

test("stored effects and rules give the same verdict again", () => {
  const given = [effectsOf("cat .e*; git push"), defaultRules()];
  expect(decide(...JSON.parse(JSON.stringify(given)))).toEqual(decide(...given));
});
