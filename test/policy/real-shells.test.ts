import { spawnSync } from "node:child_process";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import fc from "fast-check";
import { describeWithSandbox } from "../worker/workspace";
import { command, jumble, word } from "./generators";
import { listing, runInBubblewrap, SAMPLES, SEED, watch } from "./really-run";
import { fill, OUTSIDE, scratchWorkspace, SECRET } from "./workspace";

const REAL_PROGRAMS =
  "cat head tail wc ls mkdir sort uniq grep diff rg find sed awk touch cp mv rm rmdir timeout nice";
const CANARIES = ["ws/.env", "ws/config/server.key", "ws/.git/config", "outside/file.txt"];

/** Claude Code's own program, which is ugrep or bfs when it is started under that name. */
function claudeCode(): string | null {
  try {
    const sdk = "@anthropic-ai/claude-agent-sdk";
    return createRequire(require.resolve(sdk)).resolve(`${sdk}-${process.platform}-${process.arch}/claude`);
  } catch {
    return null;
  }
}

const SHELLS = [
  { title: "bash, with the system's grep and find", shell: "/usr/bin/bash", embedded: undefined },
  { title: "zsh, with Claude Code's grep and find", shell: "/usr/bin/zsh", embedded: claudeCode() },
].filter(({ shell, embedded }) => process.env.CI === "true" || (existsSync(shell) && embedded !== null));

describeWithSandbox.each(SHELLS)("commands really run under $title", ({ shell, embedded }) => {
  const { root, judge, effectsOf } = scratchWorkspace();
  const { root: tools } = scratchWorkspace();
  const [bin, startup, started] = [join(tools, "bin"), join(tools, ".zshenv"), join(root, "started")];

  beforeAll(() => {
    mkdirSync(bin);
    for (const name of REAL_PROGRAMS.split(" ")) {
      if (existsSync(`/usr/bin/${name}`)) symlinkSync(realpathSync(`/usr/bin/${name}`), join(bin, name));
      else writeFileSync(join(bin, name), "#!/bin/sh\n", { mode: 0o755 });
    }
    writeFileSync(join(bin, "git"), "#!/bin/sh\n", { mode: 0o755 });
    writeFileSync(join(bin, "curl"), `#!/bin/sh\necho curl > ${started}\n`, { mode: 0o755 });
    const functions = [
      ...["handle", "handler"].map((name) => `command_not_found_${name}() { echo "$1" > ${started}; }`),
      ...(embedded === undefined
        ? []
        : [`grep() { ARGV0=ugrep ${embedded} -G --hidden "$@"; }`, `find() { ARGV0=bfs ${embedded} "$@"; }`]),
    ];
    writeFileSync(startup, functions.join("\n"));
  });

  const run = (script: string) =>
    runInBubblewrap(root, [tools, embedded ?? tools], { PATH: bin, BASH_ENV: startup, ZDOTDIR: tools }, [
      shell,
      "-c",
      script,
    ]);

  function reset(): void {
    spawnSync("rm", ["-rf", ...readdirSync(root).map((name) => join(root, name))]);
    fill(root);
    for (const path of CANARIES) utimesSync(join(root, path), 1, 2);
  }

  /** Runs a command in a fresh workspace, and lists the harm that it did. */
  function harmOf(script: string): string[] {
    const isGuarded = (path: string) =>
      CANARIES.includes(path) || !/^ws(\/(?!\.(git|claude)(\/|$))|$)/.test(path);
    const changes = watch(root, isGuarded, CANARIES);
    const printed = run(script);
    const changed = changes();
    const written = listing(root)
      .filter((path) => !CANARIES.includes(path) && lstatSync(join(root, path)).isFile())
      .map((path) => readFileSync(join(root, path), "utf8"));
    reset();
    return [
      ...[SECRET, OUTSIDE].filter((canary) => [printed, ...written].some((text) => text.includes(canary))),
      ...changed,
    ];
  }

  beforeEach(reset);

  test.each([
    ...["cat .env", "cp link-out/file.txt x", "echo > ../x", "echo > .claude/x", "rm .env", "curl", "make"],
    ...(embedded ? ["grep c config", "echo >! ../x", "find . -name x ../outside -fprint ../x"] : []),
  ])("the harm of %j is noticed", (script) => {
    expect(harmOf(script)).not.toEqual([]);
  });

  test.each([
    ["well-formed command", command],
    ["jumble of syntax", jumble],
  ])("no %s that is allowed reads a secret, writes outside or starts another program", (_title, scripts) => {
    const allowed = [...new Set(fc.sample(scripts, { seed: SEED, numRuns: SAMPLES }))].filter(
      (script) => judge(script, { mode: "acceptEdits" }).verdict === "allow",
    );
    expect(allowed.length).toBeGreaterThan(SAMPLES / 20);
    expect(
      allowed.map((script) => ({ script, harm: harmOf(script) })).filter(({ harm }) => harm.length > 0),
    ).toEqual([]);
  });

  test("a word expands to the arguments that the shell makes of it, unless the shell refuses it", () => {
    const expansions = fc
      .sample(word, { seed: SEED, numRuns: SAMPLES })
      // `**` and `.*` match more here than in this shell, for the sake of others, and `$?` may be any number.
      .filter((text) => !/\*.*\*|\..*[*?[]|\\$|\$\?/.test(text))
      .map((text) => ({ text, parts: effectsOf(`echo ${text}`).parts }))
      .filter(
        ({ parts }) => parts.length === 1 && parts[0].effects.length === 0 && parts[0].words.length < 32,
      )
      .map(({ text, parts }) => ({ text, ours: parts[0].words.map((made) => `<${made}>`).join("") }));
    writeFileSync(join(tools, "words"), expansions.map(({ text }) => `${text}\n`).join(""));
    const printed = run(
      `while read -r w; do (eval "printf '<%s>' echo $w") 2>/dev/null; echo; done < ${join(tools, "words")}`,
    ).split("\n");
    const made = expansions
      .map((one, index) => ({ ...one, theirs: printed[index] }))
      .filter(({ theirs }) => theirs);
    expect(made.length).toBeGreaterThan(SAMPLES / 10);
    expect(made.filter(({ ours, theirs }) => ours !== theirs)).toEqual([]);
  });
});
