import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { decide, defaultRules, effectsFor, inspect, localFiles } from "../../policy";
import { bash, scratchWorkspace } from "./workspace";

const { judge, effectsOf, root, ws, outside } = scratchWorkspace({ links: { "link-deep": "docs/a/b" } });

test.each([
  ["Read", { file_path: "README.md" }, "in_range"],
  ["Read", { file_path: "{ws}/.env.example" }, "in_range"],
  ["Read", { file_path: "{ws}/.env " }, "secret_read"],
  ["Read", { file_path: "{ws}/link-env" }, "secret_read"],
  ["Read", { file_path: "~/notes" }, "outside_read"],
  ["Read", { file_path: "{ws}/link-out/../ws-old" }, "outside_read"],
  ["Read", { file_path: "{ws}/link-deep/../../x" }, "outside_read"],
  ["Read", {}, "invalid_input"],
  ["Write", { file_path: "{ws}/new/deep/a.ts" }, "in_range"],
  ["Write", { file_path: ["{ws}/a"] }, "invalid_input"],
  ["Edit", { file_path: "{ws}/.claude/settings.json" }, "protected_write"],
  ["NotebookEdit", { notebook_path: "{ws}/a.ipynb" }, "in_range"],
  ["NotebookEdit", { notebook_path: "{outside}/a.ipynb", file_path: "a" }, "outside_write"],
  ["Glob", { pattern: "**/*.{ts,md}" }, "in_range"],
  ["Glob", { pattern: "{ws}/src/*" }, "in_range"],
  ["Glob", { pattern: "*", path: "{outside}" }, "outside_read"],
  ["Glob", { pattern: "/*" }, "outside_read"],
  ["Glob", { pattern: "{src,..}/*" }, "outside_read"],
  ["Glob", { pattern: "*/../*" }, "unresolved_path"],
  ["Grep", { pattern: ".env", path: "{ws}/src" }, "in_range"],
  ["Grep", { pattern: "x", glob: "*.{ts,md}" }, "in_range"],
  ["Grep", { pattern: "x", type: "ts" }, "in_range"],
  ["Grep", { pattern: "x" }, "secret_read"],
  ["Grep", { pattern: "x", glob: "*.ts,.env" }, "secret_read"],
  ["Grep", { pattern: "x", path: "{ws}/link-out" }, "outside_read"],
  ["WebFetch", { url: "https://example.com" }, "web"],
  ["WebSearch", { query: "x" }, "web"],
  ["Monitor", { command: "curl x" }, "network"],
  ["Monitor", { command: "ls" }, "in_range"],
  ["Bash", { command: 1 }, "invalid_input"],
])("%s with %j is decided by %s", (tool, input, rule) => {
  expect(judge({ tool, input }).rule).toBe(rule);
});

const ruleWith = (options, command) =>
  decide(inspect(bash(command), localFiles(options)), defaultRules()).rule;

test("our own folders are secret, but a workspace that lies in one is not", () => {
  const options = { workspace: ws, privateFolders: [root, join(ws, "docs")] };
  expect(ruleWith(options, "cat README.md")).toBe("in_range");
  expect(ruleWith(options, "cat docs/notes.md")).toBe("secret_read");
  expect(ruleWith(options, "cat ../outside/file.txt")).toBe("secret_read");
});

test("the names of the folders above a workspace count for nothing", () => {
  const workspace = join(root, ".countersign/.claude/session");
  mkdirSync(workspace, { recursive: true });
  const options = { workspace, privateFolders: [join(root, ".countersign")] };
  const command = `grep -r x . > ${workspace}/a; cat ${workspace}/b/../*; git add ${workspace}/a`;
  expect(ruleWith(options, command)).toBe("in_range");
  expect(ruleWith(options, `git restore ${workspace}/a`)).toBe("discards_work");
  expect(ruleWith(options, "ls ..")).toBe("secret_read");
});

test("~ leads to the home folder, which is never taken for the workspace", () => {
  expect(ruleWith({ workspace: ws, home: root }, "cat ~/ws/README.md")).toBe("in_range");
  expect(ruleWith({ workspace: ws, home: ws }, "cat ~/README.md")).toBe("outside_read");
});

test("a command is judged from the folder that it starts in", () => {
  expect(ruleWith({ workspace: ws, cwd: join(ws, "src") }, "cat ../README.md")).toBe("in_range");
  for (const command of ["ls", "git status", "npm test", "gh pr list"]) {
    expect(ruleWith({ workspace: ws, cwd: outside }, command)).toBe("outside_read");
  }
});

test("a workspace given through a symlink is the same workspace", () => {
  symlinkSync(ws, join(root, "alias"));
  expect(ruleWith({ workspace: join(root, "alias") }, `cat ${root}/alias/README.md ${ws}/README.md`)).toBe(
    "in_range",
  );
});

test("a swapped symlink changes a call's effects", () => {
  symlinkSync("README.md", join(ws, "swapped"));
  const before = effectsOf("cat swapped");
  rmSync(join(ws, "swapped"));
  symlinkSync("package.json", join(ws, "swapped"));
  expect(effectsOf("cat swapped")).not.toEqual(before);
});

test.each([
  ["default", "ask"],
  ["bypassPermissions", "ask"],
  ["auto", "deny"],
])("when the file system fails, a call in %s gets %s", (mode, verdict) => {
  const files = {
    ...localFiles({ workspace: ws }),
    kind: () => {
      throw new Error("EIO");
    },
  };
  expect(decide(inspect(bash("cat README.md"), files), defaultRules({ mode }))).toMatchObject({
    verdict,
    rule: "inspection_failed",
  });
});

describe("on the server", () => {
  const call = bash("cat README.md");
  const ruleOf = (asked, sent?) => decide(effectsFor(asked, sent), defaultRules()).rule;

  test("effects that were sent are used", () => {
    expect(ruleOf(call, JSON.parse(JSON.stringify(effectsOf(call))))).toBe("in_range");
  });

  test.each([
    ["are missing", undefined],
    ["have an unknown version", { version: 2, tool: "Bash", parts: [] }],
    ["are another tool's", { version: 1, tool: "Read", parts: [] }],
    [
      "have an unknown kind",
      {
        version: 1,
        tool: "Bash",
        parts: [{ text: "", words: [], effects: [{ kind: "toString", subject: "" }] }],
      },
    ],
  ])("a path asks when the effects %s", (_title, sent) => {
    expect(ruleOf(call, sent)).toBe("unresolved_path");
  });

  test.each([
    ["ls && git status && echo done && npm run build", "in_range"],
    ["cat .env", "secret_read"],
    ["grep -r x .", "unresolved_path"],
    ["echo *", "unresolved_path"],
    ["git push -f origin x", "forced_push"],
  ])("with no file system, %j is decided by %s", (command, rule) => {
    expect(ruleOf(bash(command))).toBe(rule);
  });
});
