import { linkSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { decide, defaultRules, effectsFor, inspect } from "../../policy";
import { isTooDeepToParse } from "../../policy/shell/parse";
import { bash, scratchWorkspace } from "./workspace";

const { judge, ws, files } = scratchWorkspace({ files: { ".gitignore": "big\nconfig\n" } });

beforeAll(() => {
  mkdirSync(join(ws, "big"));
  for (let n = 0; n <= 10_000; n++) linkSync(join(ws, "README.md"), join(ws, "big", `${n}.txt`));
});

const nest = (open: string, close: string, depth: number) => `${open.repeat(depth)}ls${close.repeat(depth)}`;

test.each([
  ["a command of 64 KiB", `echo ${"x".repeat(65_531)}`, "in_range"],
  ["one byte more", `echo ${"x".repeat(65_532)}`, "too_long"],
  ["over 64 KiB in fewer characters", `echo ${"é".repeat(40_000)}`, "too_long"],
  ["64 KiB of small commands", "cat README.md; ".repeat(4_300), "in_range"],
  ["64 KiB of different paths", Array.from({ length: 5_000 }, (_, n) => `cat a${n}`).join("\n"), "in_range"],
  [
    "64 KiB of commands so small that their effects would not fit the gate",
    "a;".repeat(32_000),
    "too_complex",
  ],
  ["nesting 32 deep", nest("( ", " )", 32), "in_range"],
  ["nesting 33 deep", nest("( ", " )", 33), "too_deep"],
  ["substitutions 33 deep", nest("echo $(", ")", 33), "too_deep"],
  ["nesting 5,000 deep", nest("{ ", "; }", 5_000), "too_deep"],
  ["30,000 substitutions that never close", `echo ${"$(".repeat(30_000)}`, "too_deep"],
  [
    "a long script written to a file",
    `cat > a.sh <<'E'\n${`a="$(dirname "$(b "$0")")" # it's (c)\n$('#d').e(\`\${f({ g })}\`)\n`.repeat(900)}E`,
    "in_range",
  ],
  [
    "a script full of `case`",
    `cat > a.sh <<'E'\n${"a=$(case $b in c) d;; esac)\n".repeat(900)}E`,
    "in_range",
  ],
  ["quoted text that only looks deep", `echo '${"$(".repeat(100)}'`, "in_range"],
  ["many sequences that each keep to the limit", `echo ${"{1..9999} ".repeat(6_000)}`, "too_many_paths"],
  ["wrappers 33 deep", nest("nice ", "", 33), "too_deep"],
  ["a glob over 10,000 paths", "cat big/*", "too_many_paths"],
  ["a search over 10,000 paths", "grep -r x big", "too_many_paths"],
  ["a search that skips them by its filter", "grep -r x --include='*.ts' .", "in_range"],
  ["a search that ignores them", "rg x", "in_range"],
  ["braces that make over 10,000 words", `echo ${"{a,b}".repeat(40)}`, "too_many_paths"],
  ["a sequence of a billion", "echo {1..1000000000}", "too_many_paths"],
  [
    "loops that multiply",
    [..."abcdefgh"].reduce((body, name) => `for ${name} in {1..50}; do ${body}; done`, "ls"),
    "too_complex",
  ],
  ["loops that multiply and never close", "for a in 1 2 3; do ".repeat(30), "too_complex"],
  [
    "loops that multiply around a long here-document",
    `for a in {1..40}; do for b in {1..40}; do cat <<E; done; done\n${"$(ls)".repeat(200)}\nE`,
    "too_complex",
  ],
  ["a pattern made to backtrack", `cat ${"*a".repeat(40)}b`, "in_range"],
])("%s is decided as it should be", (_title, command, rule) => {
  expect(judge(command).rule).toBe(rule);
});

test.each(["$(')'", '$(")"', "$(\\)", "$(#)\n", "$(`)`", "<(')'", "$(${x/)/}", '"${a:-', "$(case a in a)"])(
  "thousands of %j, which never close, are refused before they are parsed",
  (unit) => {
    expect(isTooDeepToParse(`echo ${unit.repeat(6_000)}`)).toBe(true);
  },
);

test("substitutions that the parser must reread at every depth use up the budget after a few", () => {
  const effects = inspect(bash(`echo ${"$(cat <<a\n)\na\n".repeat(4_200)}`), files);
  expect(decide(effects, defaultRules()).rule).toBe("too_complex");
  expect(effects.parts.length).toBeLessThan(10);
});

describe("a command that comes with no effects", () => {
  const effectsOf = (command: string) => effectsFor(bash(command), undefined);

  test.each(["$(cat <<a\n)\na\n", "<<a ", "$('\n)'", "a;", "`a` ", "a "])(
    "of 59 KB of %j is not parsed",
    (unit) => {
      expect(effectsOf(`echo ${unit.repeat(59_000 / unit.length)}`).parts).toMatchObject([
        { words: [], effects: [{ kind: "too_complex" }] },
      ]);
    },
  );

  test("is judged as ever when it is long and plain", () => {
    const message = "Mend `parse` (it's slow), as the notes on it say that we should.\n".repeat(150);
    for (const command of [`echo ${"x".repeat(65_531)}`, `git commit -m "$(cat <<'E'\n${message}E\n)"`])
      expect(decide(effectsOf(command), defaultRules()).rule).toBe("in_range");
  });
});

test("a folder too large to list in full asks, even where a filter skips all that was listed", () => {
  const entries = Array.from({ length: 30_001 }, (_, n) => ({ name: `${n}.png`, kind: "file" as const }));
  const effects = inspect(bash("grep -r x --include='*.key' src"), { ...files, list: () => entries });
  expect(decide(effects, defaultRules()).rule).toBe("too_many_paths");
});
