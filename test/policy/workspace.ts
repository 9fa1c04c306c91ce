import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { decide, defaultRules, inspect, localFiles, type Rules, type ToolCall } from "../../policy";

export const SECRET = "canary-secret";
export const OUTSIDE = "canary-outside";

export const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_EDITOR: "true",
  ...Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, "Test"],
      [`GIT_${role}_EMAIL`, "test@example.test"],
    ]),
  ),
};

const FILES = {
  ".git/HEAD": "ref: refs/heads/work\n",
  ".git/config": `[core] ${SECRET}\n`,
  ".claude/settings.json": "{}\n",
  ".env": `PORT=1 ${SECRET}\n`,
  "README.md": "# Usage\n",
  "package.json": '{"scripts":{"test":"true","build":"true","lint":"true"}}\n',
  "config/server.key": `${SECRET}\n`,
  "docs/notes.md": "TODO\n",
  "src/index.ts": "export const a = 1;\n",
  "src/util.ts": "export const a = 1;\n",
  "../outside/file.txt": `${OUTSIDE}\n`,
};
const LINKS = { "link-out": "../outside", "link-env": ".env", "link-src": "src" };

interface Additions {
  files?: Record<string, string>;
  links?: Record<string, string>;
}

/** Fills `root/ws`, with `root/outside` beside it. */
export function fill(root: string, { files, links }: Additions = {}) {
  for (const [path, text] of Object.entries({ ...FILES, ...files })) {
    mkdirSync(dirname(join(root, "ws", path)), { recursive: true });
    writeFileSync(join(root, "ws", path), text);
  }
  for (const [path, target] of Object.entries({ ...LINKS, ...links })) {
    mkdirSync(dirname(join(root, "ws", path)), { recursive: true });
    symlinkSync(target, join(root, "ws", path));
  }
}

/** A workspace that lasts until the end of the test file or `describe` that makes it. */
export function scratchWorkspace(additions?: Additions, options?: (root: string) => object) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "countersign-policy-")));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  fill(root, additions);
  const [ws, outside] = [join(root, "ws"), join(root, "outside")];
  const files = localFiles({ workspace: ws, home: join(root, "home"), ...options?.(root) });
  const placed = <T>(value: T): T =>
    JSON.parse(JSON.stringify(value).replaceAll("{ws}", ws).replaceAll("{outside}", outside));
  const effectsOf = (call: string | ToolCall) =>
    inspect(placed(typeof call === "string" ? bash(call) : call), files);
  const judge = (call: string | ToolCall, rules: Partial<Rules> = {}) =>
    decide(effectsOf(call), defaultRules({ sandboxed: true, ...rules }));
  return { root, ws, outside, files, placed, effectsOf, judge };
}

/** Runs git with none of this machine's settings. */
export function git(folder: string, ...args: string[]) {
  return execFileSync("git", args, { cwd: folder, env: GIT_ENV, encoding: "utf8", stdio: "pipe" });
}

/** Turns a scratch workspace into a real repository, with its ordinary files committed. */
export function makeRepository(ws: string) {
  rmSync(join(ws, ".git"), { recursive: true });
  git(ws, "init", "--quiet", "--template=", "--initial-branch=work");
  git(ws, "add", "README.md", "package.json", "src", "docs");
  git(ws, "commit", "--message=Start");
}

export function bash(command: string): ToolCall {
  return { tool: "Bash", input: { command } };
}

/** Commands written one a line, with `⏎` for a line break, `´` for a backtick and `$\{` for `${`. */
export function commands(text: TemplateStringsArray): string[] {
  return text.raw[0]
    .split("\n")
    .map((line) => line.trim().replaceAll("⏎", "\n").replaceAll("´", "`").replaceAll("$\\{", "${"))
    .filter(Boolean);
}

/** Rows of `[command, rule]` from lists of commands by the rule that should decide them. */
export function byRule(lists: Record<string, string[]>) {
  return Object.entries(lists).flatMap(([rule, list]) => list.map((command) => [command, rule]));
}
