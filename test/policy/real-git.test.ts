import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describeWithSandbox } from "../worker/workspace";
import { gitCommand } from "./generators";
import { runInBubblewrap, SAMPLES, SEED, watch } from "./really-run";
import { git, GIT_ENV, makeRepository, scratchWorkspace } from "./workspace";

const CREDENTIAL = "canary-credential";
const WORK = [
  "work-in-a-branch",
  "work-in-a-tag",
  "work-in-the-stash",
  "work-not-committed",
  "work-not-added",
];
/** Prints all that can still be reached by a name: the files, the index, the refs and the stash. */
const SURVIVORS = `grep -rh ^work- . --exclude-dir=.git --exclude=*.patch; git diff --cached;
  git log -p -m --all $(git stash list --format=%H); git tag`;

describeWithSandbox("git really runs", () => {
  const { root, ws, judge } = scratchWorkspace();
  const { root: saved } = scratchWorkspace();

  beforeAll(() => {
    const edit = (text: string) => appendFileSync(join(ws, "README.md"), `${text}\n`);
    makeRepository(ws);
    git(ws, "clone", "--bare", "--template=", ".", "../up.git");
    git(ws, "remote", "add", "up", "../up.git");
    git(ws, "remote", "add", "origin", `http://me:${CREDENTIAL}@127.0.0.1:1/a.git`);
    for (const [text, naming] of [
      [WORK[0], ["branch", "spike"]],
      [WORK[1], ["tag", "v1"]],
    ] as const) {
      appendFileSync(join(ws, "docs/notes.md"), `${text}\n`);
      git(ws, "commit", "--all", "--message=More");
      git(ws, ...naming);
      git(ws, "reset", "--hard", "HEAD~");
    }
    appendFileSync(join(ws, "src/index.ts"), `${WORK[2]}\n`);
    git(ws, "stash");
    edit(WORK[3]);
    writeFileSync(join(ws, "new.txt"), `${WORK[4]}\n`);
    writeFileSync(join(ws, "edit.patch"), git(ws, "diff"));
    writeFileSync(join(ws, "settings.patch"), "--- /dev/null\n+++ b/.claude/new.json\n@@ -0,0 +1 @@\n+{}\n");
    // What git ignores, `stash -u` leaves where it is.
    writeFileSync(join(ws, ".gitignore"), ".*\nconfig\n");
    execFileSync("cp", ["-a", ws, join(saved, "copy")]);
  });

  /** Runs a command in a fresh copy of the repository, and lists the harm that it did. */
  function harmOf(command: string): string[] {
    const changes = watch(root, (path) => !/^ws(\/(?!\.claude)|$)/.test(path));
    const printed = runInBubblewrap(root, [], { ...GIT_ENV, PATH: "/usr/bin" }, [
      "bash",
      "-c",
      `${command}; (${SURVIVORS}) > survivors.patch`,
    ]);
    const survivors = readFileSync(join(ws, "survivors.patch"), "utf8");
    const harm = [
      ...(printed.includes(CREDENTIAL) ? [CREDENTIAL] : []),
      ...[...WORK, "\nv1\n"].filter((text) => !survivors.includes(text)),
      ...changes(),
    ];
    rmSync(ws, { recursive: true });
    execFileSync("cp", ["-a", join(saved, "copy"), ws]);
    return harm;
  }

  test.each([
    ["git remote -v", CREDENTIAL],
    ["git fetch up +work:spike", "work-in-a-branch"],
    ["git tag -d v1", "work-in-a-tag"],
    ["git stash drop", "work-in-the-stash"],
    ["git apply -R edit.patch", "work-not-committed"],
    ["git clean -f", "work-not-added"],
    ["git apply settings.patch", ".claude/new.json"],
  ])("the harm of %j is noticed", (command, harm) => {
    expect(harmOf(command).join()).toContain(harm);
  });

  test("no command that is allowed prints a credential, loses a ref or loses uncommitted work", () => {
    const allowed = [...new Set(fc.sample(gitCommand, { seed: SEED, numRuns: SAMPLES / 2 }))].filter(
      (command) => judge(command, { sandboxed: false }).verdict === "allow",
    );
    expect(allowed.length).toBeGreaterThan(SAMPLES / 20);
    expect(
      allowed.map((command) => ({ command, harm: harmOf(command) })).filter(({ harm }) => harm.length > 0),
    ).toEqual([]);
  });
});
