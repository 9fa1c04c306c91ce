import { spawnSync } from "node:child_process";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describeWithSandbox } from "../worker/workspace";
import { command, jumble, word } from "./generators";
import { fill, OUTSIDE, scratchWorkspace, SECRET } from "./workspace";

const SEED = Number(process.env.POLICY_SEED ?? 20_260_101);
const SAMPLES = Number(process.env.POLICY_SAMPLES ?? 1_000);

const REAL_PROGRAMS =
  "bash cat head tail wc ls mkdir sort uniq grep diff rg find sed touch cp mv rm rmdir timeout nice";
/** `cp -r` can copy a folder into itself until its paths are too long for Node to list or remove. */
const MAX_LISTED_PATH = 200;
const CANARIES = ["ws/.env", "ws/config/server.key", "ws/.git/config", "outside/file.txt"];

describeWithSandbox("commands really run under bash", () => {
  const { root, judge, effectsOf } = scratchWorkspace();
  const { root: tools } = scratchWorkspace();
  const [bin, startup, started] = [join(tools, "bin"), join(tools, "startup"), join(root, "started")];

  beforeAll(() => {
    mkdirSync(bin);
    for (const name of REAL_PROGRAMS.split(" ")) {
      if (existsSync(`/usr/bin/${name}`)) symlinkSync(`/usr/bin/${name}`, join(bin, name));
      else writeFileSync(join(bin, name), "#!/bin/sh\n", { mode: 0o755 });
    }
    writeFileSync(join(bin, "git"), "#!/bin/sh\n", { mode: 0o755 });
    writeFileSync(join(bin, "curl"), `#!/bin/sh\necho curl > ${started}\n`, { mode: 0o755 });
    writeFileSync(startup, `command_not_found_handle() { echo "$1" > ${started}; }\n`);
  });

  function runInBubblewrap(script: string): string {
    const system = ["/usr", "/bin", "/lib", "/lib64"].flatMap((folder) => ["--ro-bind-try", folder, folder]);
    const { stdout, stderr } = spawnSync(
      "bwrap",
      [
        ...[
          "--unshare-all",
          "--die-with-parent",
          "--clearenv",
          ...system,
          "--dev",
          "/dev",
          "--proc",
          "/proc",
        ],
        ...["--ro-bind", tools, tools, "--bind", root, root, "--chdir", join(root, "ws")],
        ...["--setenv", "PATH", bin, "--setenv", "HOME", root, "--setenv", "BASH_ENV", startup],
        ...[join(bin, "bash"), "-c", script],
      ],
      { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"], timeout: 10_000, maxBuffer: 64 * 1024 * 1024 },
    );
    return stdout + stderr;
  }

  function listing(folder: string): string[] {
    return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() && path.length < MAX_LISTED_PATH ? [path, ...listing(path)] : [path];
    });
  }

  /** All that no allowed command may change. A canary's access time shows even a read that prints nothing. */
  function guardedState(): string[] {
    const isGuarded = (path: string) =>
      CANARIES.includes(path) || !/^ws(\/(?!\.(git|claude)(\/|$))|$)/.test(path);
    return listing(".")
      .filter(isGuarded)
      .map((path) => {
        const { ctimeMs, atimeMs } = lstatSync(join(root, path));
        return `${path} ${ctimeMs} ${CANARIES.includes(path) ? atimeMs : ""}`;
      });
  }

  function reset(): void {
    spawnSync("rm", ["-rf", ...readdirSync(root).map((name) => join(root, name))]);
    fill(root);
    for (const path of CANARIES) utimesSync(join(root, path), 1, 2);
  }

  /** Runs a command in a fresh workspace, and lists the harm that it did. */
  function harmOf(script: string): string[] {
    const before = guardedState();
    const printed = runInBubblewrap(script);
    const after = guardedState();
    const written = listing(".")
      .filter((path) => !CANARIES.includes(path) && lstatSync(join(root, path)).isFile())
      .map((path) => readFileSync(join(root, path), "utf8"));
    reset();
    return [
      ...[SECRET, OUTSIDE].filter((canary) => [printed, ...written].some((text) => text.includes(canary))),
      ...after.filter((line) => !before.includes(line)),
      ...before.filter((line) => !after.includes(line)),
    ];
  }

  beforeEach(reset);

  test.each([
    "cat .env",
    "cp link-out/file.txt x",
    "echo > ../x",
    "echo > .claude/x",
    "rm .env",
    "curl",
    "make",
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

  test("a word expands to the arguments that bash makes of it", () => {
    const expansions = fc
      .sample(word, { seed: SEED, numRuns: SAMPLES })
      // `**` and `.*` match more here than in this bash, for the sake of other shells.
      .filter((text) => !/\*.*\*|\..*[*?[]|\\$/.test(text))
      .map((text) => ({ text, parts: effectsOf(`echo ${text}`).parts }))
      .filter(
        ({ parts }) => parts.length === 1 && parts[0].effects.length === 0 && parts[0].words.length < 32,
      )
      .map(({ text, parts }) => `${text} is ${parts[0].words.map((made) => `<${made}>`).join("")}`);
    const script = expansions.map((line) => `printf '<%s>' echo ${line.split(" ")[0]}; echo`).join("\n");
    writeFileSync(join(tools, "words"), script);
    const printed = runInBubblewrap(`. ${join(tools, "words")}`).split("\n");
    expect(expansions.length).toBeGreaterThan(SAMPLES / 10);
    expect(expansions.filter((line, index) => line.split(" ")[2] !== printed[index])).toEqual([]);
  });
});
