import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { scratchWorkspace } from "./workspace";

const { ws } = scratchWorkspace();

function check(args: string[], input = "") {
  const main = join(__dirname, "../../dist/cli/main.js");
  return spawnSync(process.execPath, [main, "check", "--workspace", ws, ...args], {
    input,
    encoding: "utf8",
  });
}

const answers = (stdout: string) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const line = (command: string) => JSON.stringify({ tool: "Bash", input: { command } });

test("it explains the verdict on one command", () => {
  expect(check(["cat .e*"])).toMatchObject({
    status: 0,
    stdout: "ask    Run `cat .e*`\n       `cat .e*` would read the secret file `.env`. [secret_read]\n",
  });
});

test("it answers each line of JSON, whatever the line ends, blank lines or BOM", () => {
  const input = `\uFEFF${line("ls")}\r\n\r\n${line("curl x")}\r\n${line("cat .env")}\n${line("git push")}`;
  const { stdout, status } = check(["--json", "--mode", "Auto", "--sandboxed"], input);
  expect(status).toBe(0);
  expect(answers(stdout)).toEqual([
    { verdict: "allow", rule: "in_range", reason: expect.any(String) },
    { verdict: "ask", rule: "network", reason: expect.stringContaining("classifier") },
    { verdict: "deny", rule: "auto_secret", reason: expect.stringContaining(".env") },
    { verdict: "allow", rule: "in_range", reason: expect.any(String) },
  ]);
});

test("with --confined it judges as for a confined session, and says where a command would run", () => {
  const input = ["go test > /tmp/log", "git fetch", "docker ps"].map(line).join("\n");
  expect(answers(check(["--json", "--confined"], input).stdout)).toMatchObject([
    { verdict: "allow", confined: true },
    { verdict: "allow", confined: false },
    { verdict: "ask", rule: "needs_outside", confined: false },
  ]);
});

test("a bad line is denied and named, and the lines after it are still answered", () => {
  const { stdout, stderr, status } = check(["--json"], `{oops\n{"tool":"Bash"}\nnull\n${line("ls")}\n`);
  expect(answers(stdout).map(({ verdict }) => verdict)).toEqual(["deny", "deny", "deny", "allow"]);
  expect(stderr).toContain("Line 1 is not JSON");
  expect(stderr).toContain('Line 2 needs "input"');
  expect(status).toBe(1);
});

test("a tool whose name is nearly a built-in one's is another tool, with a warning", () => {
  const { stdout, stderr } = check(["--json"], '{"tool":"bash ","input":{"command":"ls"}}');
  expect(answers(stdout)).toMatchObject([{ verdict: "ask", rule: "undeclared_tool" }]);
  expect(stderr).toContain('"bash " is not judged as "Bash"');
});

test.each([
  [["--mode", "yolo", "ls"], "The modes are plan, default"],
  [["--workspace", join(ws, "missing"), "ls"], "is not a folder"],
])("%j is refused with its cause", (args, message) => {
  expect(check(args)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(message) });
});
