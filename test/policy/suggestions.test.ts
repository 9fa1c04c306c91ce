import { decide, defaultRules } from "../../policy";
import {
  allowanceOf,
  isAdopted,
  rulesWith,
  SuggestionRanking,
  withAllowance,
} from "../../policy/suggestions";
import { compileRules } from "../../policy/team-rules";
import { commands, scratchWorkspace } from "./workspace";

const { effectsOf } = scratchWorkspace();
const confined = { confined: true };
const times = (count, call) => Array(count).fill(call);
const tool = (name) => ({ tool: name, input: {} });

function suggested(calls, rules = {}, more = {}) {
  const ranking = new SuggestionRanking(new Set(["mcp__db__schema"]));
  const question = { sessionId: "s", summary: "It", seen: true, approved: true, denied: false, ...more };
  for (const call of calls)
    ranking.add({ ...question, effects: effectsOf(call), rules: defaultRules(rules) });
  return ranking.ranked().flatMap(({ allowances }) => allowances.map(({ id }) => id));
}

function verdictWith(id, call, rules = {}) {
  const effects = effectsOf(call);
  return decide(effects, rulesWith([allowanceOf(id)], effects, defaultRules(rules))).verdict;
}

const REPLY = "gh api repos/a/b.js/pulls/1/comments/2/replies -f body='Deleted it'";

test.each([
  ["tracker show 1", {}, "command:tracker show", ["tracker close 1", "tracker", "tracker show 1; make"]],
  ["tracker issue show 1", {}, "command:tracker issue show", ["tracker issue delete 1"]],
  ["uv run pytest -x", {}, "command:uv run pytest", ["uv run evil"]],
  ["python3 -m pytest", {}, "command:python3 -m pytest", ["python3 -m pip", "python3 -c x"]],
  ["python3 tools/gen.py", {}, "command:python3 tools/gen.py", ["python3 other.py"]],
  ["pytest tests", {}, "command:pytest", ["pytest > ../out"]],
  ["lint -q src/index.ts", {}, "command:lint", ["lint --json fix", "lint -c 'drop it'"]],
  ["sed -i s/a/b/ README.md", {}, "command:sed -i", ["sed -i s/a/b/ .env", "sed -i 'e id' README.md"]],
  ["go test", { watching: true }, "command:go test", []],
  ["docker ps", confined, "unconfined:docker ps", ["docker run x", "docker ps; make"]],
  ["aws s3 ls", confined, "unconfined:aws s3 ls", ["aws s3 rm x"]],
  [
    "gh pr create -f",
    confined,
    "unconfined:gh pr create",
    ["gh pr merge", "gh pr create -R x/y", "gh pr create -fRx/y"],
  ],
  [
    REPLY,
    confined,
    "comments:a/b.js",
    commands`
      gh api repos/a/bxjs/issues/1/comments -f body=x
      gh api -X DELETE repos/a/b.js/pulls/comments/2
      gh api repos/a/b.js/pulls/comments/2 -iXdelete
      gh api repos/a/b.js/pulls/comments/2 -f a=b -H 'X-HTTP-Method-Override: DELETE'
      gh api repos/a/b.js/issues/1/comments -F body=@.env
      gh api -q repos/a/b.js/issues/1/comments -X PUT repos/a/b.js/pulls/1/merge
    `,
  ],
  [
    "git push -u origin work",
    confined,
    "push:origin",
    ["git push origin main", "git push -f origin work", "git push up work", "git push"],
  ],
  [tool("mcp__tracker__getIssue"), {}, "tool:mcp__tracker__getIssue", [tool("mcp__tracker__getIssues")]],
  [tool("mcp__db__schema"), {}, "tool:mcp__db__schema", []],
  ["cat ~/src/libs/a/b.ts", {}, "read:~/src/libs/a/b.ts", ["echo > ~/src/libs/a/b.ts"]],
  ["cd ~/src/libs && make", confined, "read:~/src/libs", ["cat ~/src/libs/.env", "ls ~/src"]],
  ["mkdir ~/src/out", {}, "write:~/src/out", ["mkdir ~/src/out/.claude"]],
])("%j is ended by the narrowest rule", (call, rules, id, stillAsking) => {
  expect(suggested(times(5, call), rules)).toEqual([id]);
  expect(stillAsking.filter((other) => verdictWith(id, other, rules) !== "ask")).toEqual([]);
});

test.each([
  ...commands`
    psql -c 'select 1'
    psql shop
    dbtool -e 'select 1'
    tracker --json show
    tracker delete 1
    npm install left-pad
    bash -c make
    python3 -c 'print(1)'
    uv run python x.py
    curl https://example.test
    rm a
    git reset --hard
    git push --force origin work
    gh pr merge 1
    gh api -X PATCH repos/a/b/pulls/1
    cat .env
    ls ~
    ls ~/Documents
    cat ~/.zsh_history
    cat /etc/hosts
    echo > ~/.config/app/settings
  `.map((command) => [command, {}]),
  ["docker run alpine", confined],
  ["kubectl exec pod", confined],
  ["kubectl get secrets", confined],
  ["go test && gh pr create", confined],
  [{ tool: "Bash", input: { command: "go test", dangerouslyDisableSandbox: true } }, confined],
  [tool("mcp__db__query"), {}],
  [tool("mcp__vault__get_secret"), {}],
  [tool("mcp__mail__read_and_archive"), {}],
  [tool("mcp__mail__get_mail"), { declared: { operation: "read", approvals: 2 } }],
  ["go test", { team: { matches: [{ id: "a", then: "ask", reason: "" }] } }],
])("%j suggests nothing, however often it is approved", (call, rules) => {
  expect(suggested(times(9, call), rules)).toEqual([]);
});

test("one question suggests neither a whole program nor a folder, and what is mostly denied suggests nothing", () => {
  expect(suggested(["lint -q", "cat ~/src/libs/a.ts", "go vet"])).toEqual(["command:go vet"]);
  expect(suggested(["go vet"], {}, { approved: false, denied: true })).toEqual([]);
});

test("the paths of one project come to the narrowest folder that holds them", () => {
  const read = ["libs/src/a.ts", "libs/src/deep/b.ts", "app/a.ts", "app/docs/a.md"];
  expect(suggested(read.map((path) => `cat ~/src/${path}`))).toEqual([
    "read:~/src/libs/src",
    "read:~/src/app",
  ]);
});

test("an unseen session gives a program and its subcommand after five questions, and never an argument", () => {
  const asked = ["tracker show acme", "cat ~/src/acme/a", "python3 acme.py", REPLY, "git push acme work"];
  const after = (count) =>
    suggested(
      asked.flatMap((call) => times(count, call)),
      {},
      { seen: false },
    );
  expect(after(4)).toEqual([]);
  expect(after(5)).toEqual(["command:tracker show", "comments:*"]);
});

test.each([
  ["", true],
  ["# Ours\nversion: 1 # as ever", true],
  [
    "version: 1\nfolders:\n  read: [~/a]\n# Rules\nrules:\n  - {id: allow-go-test,   then: deny, tools: x}\n",
    true,
  ],
  [
    "version: 1\nrules:\n- {id: a,   then: deny, tools: x}\nfolders:\n    write:\n    - /opt/b\n\ntests: []\n",
    true,
  ],
  ["version: 1\r\nfolders:\r\nrules: []\r\n", false],
  ['{"version": 1, "rules": [], "folders": {"read": ["~/a"]}}', false],
  ["  version: 1\n  folders:\n    read: [~/a]\n", false],
])("allowances are added to %j", (source, keepsLines) => {
  const allowances = ["read:~/libs", "command:go test", "write:~/a: b #c", "push:origin"].map(allowanceOf);
  const longer = allowances.reduce(withAllowance, source);
  const { ruleSet, issues } = compileRules(longer);
  expect(issues).toBeUndefined();
  expect(allowances.filter((allowance) => !isAdopted(allowance, ruleSet))).toEqual([]);
  expect(["write:~/libs", "command:go vet"].filter((id) => isAdopted(allowanceOf(id), ruleSet))).toEqual([]);
  const others = source.split("\n").filter((line) => keepsLines && !/read|write|opt/.test(line));
  expect(others.filter((line) => !longer.split("\n").includes(line))).toEqual([]);
  expect(source.match(/~\/a|\/opt\/b/)?.every((path) => longer.includes(path))).not.toBe(false);
});
