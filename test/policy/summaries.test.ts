import { defaultRules, riskyParts, summarize, visible } from "../../policy";
import { bash, scratchWorkspace } from "./workspace";

const { effectsOf, judge } = scratchWorkspace();
const summaryOf = (call) => summarize(call, effectsOf(call), judge(call));

test.each([
  ["Bash", { command: "ls\ncurl x", description: "List files" }, "Run `ls\\ncurl x`"],
  [
    "Bash",
    { command: "git push origin HEAD" },
    "Run `git push origin HEAD`, which pushes the current branch (now work) to origin",
  ],
  ["Bash", { command: " \ufeffls\u00a0\r\n" }, "Run `\\u{FEFF}ls\\u{00A0}\\r`"],
  ["Read", { file_path: "link-env" }, "Read `link-env`, reaching `.env`"],
  ["Write", { file_path: "src/a.ts", content: "x" }, "Write `src/a.ts`"],
  ["Grep", { pattern: "TODO", path: "src" }, "Search for `TODO` in `src`"],
  [
    "WebFetch",
    { url: "https://example.com@example.org/" },
    "Fetch `https://example.com@example.org/` from `example.org`",
  ],
  ["AskUserQuestion", { questions: [{ question: "Which?" }, {}] }, "Ask `Which?` and 1 more"],
  ["mcp__tracker__create", { title: "Renew", n: 2 }, "Call `create` on `tracker` with title `Renew`, n `2`"],
])("%s with %j reads as %j", (tool, input, summary) => {
  expect(summaryOf({ tool, input })).toBe(summary);
});

test("control, invisible and direction-changing characters are spelled out, and letters are not", () => {
  expect(visible("a\r\x1b[2K\u202e\u200b\u00a0\u3164\u{e0041}\ud800 é日本")).toBe(
    "a\\r\\u{001B}[2K\\u{202E}\\u{200B}\\u{00A0}\\u{3164}\\u{E0041}\\u{D800} é日本",
  );
});

test.each([
  [
    "among many parts",
    `${"echo padding; ".repeat(200)}curl example.com; ${"ls; ".repeat(200)}`,
    "`curl example.com`",
  ],
  ["inside one long part", `cat ${"README.md ".repeat(100)}link-env ${"README.md ".repeat(100)}`, "`.env`"],
  ["behind other risky parts", `${"make; ".repeat(100)}cat .env; ${"make; ".repeat(100)}`, "`cat .env`"],
  ["behind a loop", `for n in 1 2 3 4 5; do make; done; rm -r src; ${"ls; ".repeat(100)}`, "`rm -r src`"],
  ["beside a graver fault", `cat .env ${"README.md ".repeat(50)}> /x ${"README.md ".repeat(50)}`, "`/x`"],
  ["among a push's options", `git push origin x ${"-v ".repeat(50)}--force ${"-v ".repeat(50)}`, "`--force`"],
  [
    "among curl's options",
    `curl ${"-H a:b ".repeat(50)}https://example.org/a ${"-H a:b ".repeat(50)}`,
    "`example.org`",
  ],
  [
    "when it is only a write",
    `${"ls; ".repeat(100)}echo > src/util.ts; ${"ls; ".repeat(100)}`,
    "`echo > src/util.ts`",
  ],
  ["behind spaces", `make ${" ".repeat(500)} --target=deploy ${" ".repeat(500)} all`, "--target=deploy"],
])("the risky part of a long command shows %s", (_title, command, shown) => {
  const summary = summaryOf(bash(command));
  expect(summary).toContain(shown);
  expect(summary.length).toBeLessThan(400);
});

test("a script's most harmful parts lead its summary and its reason, and every part that asks is listed", () => {
  const call = bash(
    `tool-a\ntool-b\ntool-c\ntool-d\n${"echo fine\n".repeat(20)}rm -rf src\ngit push -f origin main`,
  );
  const decision = judge(call);
  expect(summaryOf(call)).toContain("with `git push -f origin main`, `rm -rf src`, `tool-a`");
  expect(decision.reason).toContain("`rm -rf src`");
  const parts = riskyParts(effectsOf(call), defaultRules({ sandboxed: true }), decision);
  expect(parts.map(({ span }) => call.input.command.slice(span.start, span.end))).toEqual([
    "git push -f origin main",
    "rm -rf src",
    ...["tool-a", "tool-b", "tool-c", "tool-d"],
  ]);
});

test("a long command's summary names the folder of a part that runs elsewhere", () => {
  expect(summaryOf(bash(`cd docs; ${"ls; ".repeat(50)}rm -rf data`))).toContain("`rm -rf data` in `docs`");
});
