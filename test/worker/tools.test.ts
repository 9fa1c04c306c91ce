import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describeWithSandbox, openTools, scratchFolder } from "./workspace";

const workspacesDir = scratchFolder();
const failure = (text) => ({ isError: true, content: expect.stringContaining(text) });

function toolsBehave(isolation) {
  let tools;
  beforeAll(async () => (tools = await openTools({ workspacesDir }, isolation)));

  test("sample-app's own tests pass", async () => {
    const result = await tools.run("Bash", { command: "npm test" });
    expect(result).toEqual({ isError: false, content: expect.stringContaining("greets by name") });
  });

  test("Write makes folders, and Read pages through numbered lines", async () => {
    await tools.run("Write", { file_path: "new dir/-a $b.txt", content: "one\ntwo é\nthree\n" });
    expect(
      await tools.text("Read", { file_path: tools.path("new dir/-a $b.txt"), offset: 2, limit: 1 }),
    ).toBe("2\ttwo é\n[cut: read on with offset 3]");
  });

  test("Read says why it cannot read a file", async () => {
    writeFileSync(tools.path("image.bin"), Buffer.from([1, 0, 2]));
    expect(await tools.run("Read", { file_path: "image.bin" })).toEqual(failure("not a text file"));
    expect(await tools.run("Read", { file_path: "absent" })).toEqual(failure("No such file"));
    expect(await tools.run("Read", { path: "README.md" })).toEqual(failure("file_path"));
  });

  test("Edit keeps a BOM and CRLF, and takes its replacement literally", async () => {
    writeFileSync(tools.path("dos.txt"), "\uFEFFa\r\nb\r\nc\r\n");
    await tools.run("Edit", { file_path: "dos.txt", old_string: "a\nb", new_string: "$&\nx" });
    expect(readFileSync(tools.path("dos.txt"), "utf8")).toBe("\uFEFF$&\r\nx\r\nc\r\n");
  });

  test("Edit leaves a file alone when the text is ambiguous or the file is not UTF-8", async () => {
    const latin1 = Buffer.from("café", "latin1");
    writeFileSync(tools.path("twice.txt"), "x x");
    writeFileSync(tools.path("latin1.txt"), latin1);
    const twice = { file_path: "twice.txt", old_string: "x", new_string: "y" };
    expect(await tools.run("Edit", twice)).toEqual(failure("occurs 2 times"));
    expect(await tools.run("Edit", { ...twice, file_path: "latin1.txt", old_string: "c" })).toEqual(
      failure("UTF-8"),
    );
    expect(readFileSync(tools.path("latin1.txt"))).toEqual(latin1);
    await tools.run("Edit", { ...twice, replace_all: true });
    expect(readFileSync(tools.path("twice.txt"), "utf8")).toBe("y y");
  });

  test("NotebookEdit replaces, inserts and deletes cells", async () => {
    const code = (id) => ({ id, cell_type: "code", source: ["old"], outputs: ["stale"], execution_count: 3 });
    writeFileSync(
      tools.path("n.ipynb"),
      JSON.stringify({ cells: [code("a"), code("b")], nbformat_minor: 5 }),
    );
    const change = (input) => tools.run("NotebookEdit", { notebook_path: "n.ipynb", ...input });
    await change({ cell_id: "a", new_source: "1\n2" });
    await change({ cell_id: "a", new_source: "# Title", cell_type: "markdown", edit_mode: "insert" });
    await change({ cell_id: "cell-2", edit_mode: "delete" });
    expect(await change({ cell_id: "b", new_source: "" })).toEqual(failure("must name a cell"));
    expect(JSON.parse(readFileSync(tools.path("n.ipynb"), "utf8")).cells).toEqual([
      { id: "a", cell_type: "code", source: ["1\n", "2"], outputs: [], execution_count: null },
      { id: expect.any(String), cell_type: "markdown", source: ["# Title"], metadata: {} },
    ]);
  });

  test("Glob lists matching files, however the pattern is rooted", async () => {
    expect(await tools.text("Glob", { pattern: "**/*.js" })).toBe("src/greet.js\ntest/greet.test.js");
    for (const input of [
      { pattern: "*.js", path: "src" },
      { pattern: "./src/*" },
      { pattern: tools.path("src/*") },
    ]) {
      expect(await tools.text("Glob", input)).toBe("src/greet.js");
    }
    expect(await tools.text("Glob", { pattern: "**/HEAD" })).toBe("No files found");
  });

  test("Grep lists, counts and shows matches", async () => {
    const grep = (input) => tools.text("Grep", { pattern: "hello,\\s", "-i": true, ...input });
    expect(await grep({})).toBe("src/greet.js\ntest/greet.test.js");
    expect(await grep({ glob: "*.test.js", output_mode: "count" })).toBe("test/greet.test.js:1");
    expect(await grep({ path: "src/greet.js", output_mode: "content", "-B": 1 })).toBe(
      "src/greet.js-1-function greet(name) {\nsrc/greet.js:2:  return `Hello, ${name}!`;",
    );
    expect(await grep({ "-i": false })).toBe("No matches found");
    expect(await tools.run("Grep", { pattern: "(" })).toEqual(failure("grep:"));
  });

  test("Grep skips ignored files unless their folder is named", async () => {
    mkdirSync(tools.path("built"));
    writeFileSync(tools.path("built/out.txt"), "needle");
    writeFileSync(tools.path(".gitignore"), "\uFEFFbuilt/\r\n");
    expect(await tools.text("Grep", { pattern: "needle" })).toBe("No matches found");
    expect(await tools.text("Grep", { pattern: "needle", path: "built" })).toBe("built/out.txt");
  });

  test("Grep takes several globs, and exclusions", async () => {
    const grep = (glob) => tools.text("Grep", { pattern: "greet|sample", glob });
    expect(await grep("*.md, *.{json,ts}")).toBe("README.md\npackage.json");
    expect(await grep("*.js !test/**")).toBe("src/greet.js");
  });

  test("Grep shows a secret file only when the call was judged as reading one", async () => {
    mkdirSync(tools.path("config"));
    writeFileSync(tools.path("config/.env"), "PASSWORD=1");
    writeFileSync(tools.path("config/.ignore"), ".env");
    expect(await tools.text("Grep", { pattern: "PASSWORD", path: "config" })).toBe("No matches found");
    expect(await tools.text("Grep", { pattern: "PASSWORD", path: "config/.env" })).toBe("config/.env");
  });

  test("a failed command gives its exit code and both streams", async () => {
    expect(await tools.run("Bash", { command: "echo out; echo err >&2; exit 3" })).toEqual({
      isError: true,
      content: "Exit code 3\nout\nerr",
    });
  });

  test("huge output keeps its start and its end, and marks the cut", async () => {
    const text = await tools.text("Bash", { command: "echo first; yes | head -c 5000000; echo last" });
    expect(text).toMatch(/^first\n[y\n]+\[cut: 4980011 bytes are left out here\][y\n]+last$/);
  });

  test("a command that outlasts its timeout is killed, with what it started", async () => {
    const command = "(until [ -e go ]; do sleep 0.05; done; touch late) & sleep 30";
    expect(await tools.run("Bash", { command, timeout: 100 })).toEqual(failure("timeout of 100 ms"));
    writeFileSync(tools.path("go"), "");
    await sleep(300);
    expect(existsSync(tools.path("late"))).toBe(false);
  });

  test("a command sees nothing of the worker's environment", async () => {
    const names = (await tools.text("Bash", { command: "env | cut -d= -f1" })).split("\n");
    expect(process.env.JEST_WORKER_ID).toBeDefined();
    expect(names).toContain("PATH");
    expect(names).not.toContain("JEST_WORKER_ID");
  });
}

describeWithSandbox("in the sandbox", () => toolsBehave("sandbox"));
describe("run directly", () => toolsBehave("direct"));

describe("with no sandbox, in a session that may not run directly", () => {
  const outside = scratchFolder();

  test("file tools work in the workspace, and all else names the fix", async () => {
    const tools = await openTools({ workspacesDir }, "none");
    writeFileSync(join(outside, "there"), "text");
    symlinkSync(outside, tools.path("link"));
    symlinkSync(join(outside, "new"), tools.path("dangling"));

    expect(await tools.run("Write", { file_path: "a/b.txt", content: "" })).toMatchObject({ isError: false });
    expect(await tools.run("Bash", { command: "ls" })).toEqual(failure("bubblewrap"));
    expect(await tools.run("Grep", { pattern: "text", path: "link" })).toEqual(failure("bubblewrap"));
    for (const file_path of [join(outside, "there"), "link/new", "dangling", "absent/../../new", "~/new"]) {
      expect(await tools.run("Write", { file_path, content: "" })).toEqual(failure("bubblewrap"));
    }
    expect(readFileSync(join(outside, "there"), "utf8")).toBe("text");
    expect(existsSync(join(outside, "new"))).toBe(false);
  });
});
