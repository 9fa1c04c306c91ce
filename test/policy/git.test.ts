import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { worktreesOf } from "../../policy";
import { byRule, commands, git, makeRepository, scratchWorkspace } from "./workspace";

describe("without a sandbox", () => {
  const { judge } = scratchWorkspace({
    files: {
      ".git/config":
        '[remote "origin"]\n\turl = https://sam@example.test/a.git\n[core]\n\thooksPath = tools/hooks\n',
      "fix.patch": "--- a/README.md\n+++ b/README.md\n",
      "hook.patch": "--- /dev/null\n+++ b/.husky/pre-commit\n",
    },
  });

  test.each(
    byRule({
      in_range: commands`
        git fetch upstream --depth 1 -p; git fetch origin main:main +a:refs/remotes/origin/a pull/1/head:pr
        git ls-remote https://sam@example.test/a.git; git remote -v; git config --list; git remote show origin
        git log -5 -U3 -M50% --no-merges --no-color --stat=80 -n 2; git status -uno -sb; git shortlog -sn
        git tag -a v1 -m x; git tag -n5; git stash -u; git stash show -p; git rebase --continue; git gc
        git apply fix.patch; git apply --check hook.patch; git worktree add -b a .claude/worktrees/a main
      `,
      discards_work: commands`
        git tag -f v1
        git tag --del v1
        git symbolic-ref refs/heads/a refs/heads/b
        git fetch -f origin a:b
        git fetch --prune-tags
        git pull origin +a:b
        git worktree add -B main x
        git rebase --skip
        git merge --abort
        git apply -R fix.patch
        git notes remove
        git repack -ad
        git filter-branch
      `,
      git_address: commands`
        git fetch https://example.test/b.git
        git pull git@example.test:b.git main
        git fetch --multiple origin ssh://example.test/b
        git clone --depth 1 https://example.test/b.git
        git remote show http://example.test/b
        git archive --remote=example.test:b HEAD
        git request-pull main git://example.test/b
        git send-email fix.patch
      `,
      protected_write: commands`
        git apply hook.patch
        git interpret-trailers --in-place .claude/settings.json
        git fast-export --export-marks=.mcp.json HEAD
        git bundle create .git/hooks/pre-commit HEAD
        echo x > tools/hooks/pre-commit
      `,
      git_program: commands`
        cat fix.patch | git apply
        echo x > new.patch; git am new.patch
      `,
      git_setting: commands`
        git submodule update --init
        git sparse-checkout set src
      `,
      unknown_git_usage: commands`
        git status --frobnicate
        git worktree frobnicate
        git restore --staged --no-staged README.md
        git update-index --cacheinfo 100644,abc,x
      `,
      credentials: commands`
        git credential fill
      `,
    }),
  )("%j is decided by %s", (command, rule) => {
    expect(judge(command, { sandboxed: false })).toMatchObject({
      rule,
      verdict: rule === "in_range" ? "allow" : "ask",
    });
  });

  test("none of git's own commands runs with an option that the rules do not know", () => {
    const names = git(".", "--list-cmds=main").trim().split("\n");
    expect(names.length).toBeGreaterThan(100);
    expect(
      names.filter((name) => judge(`git ${name} --frobnicate`, { sandboxed: false }).verdict === "allow"),
    ).toEqual([]);
  });
});

describe.each([
  ["a password", { ".git/config": '[remote "origin"]\r\n url = "https://sam:pw@example.test/a" # x\r\n' }],
  [
    "a token for a name",
    { ".git/config": `[remote "origin"] url = https://${"t".repeat(40)}@example.test/a\n` },
  ],
  [
    "an included file",
    {
      ".git/config": "[include]\npath = more\n",
      ".git/more": "[remote.origin]\nurl = https://a:b@example.test\n",
    },
  ],
  [
    "a rewritten address",
    {
      ".git/config": '[remote "origin"]\nurl = https://example.test/a\n',
      "../home/.gitconfig": '[url "https://a:b@example.test/"]\ninsteadOf = https://example.test/\n',
    },
  ],
])("with a credential in %s", (_title, files) => {
  const { judge } = scratchWorkspace({ files });

  test.each(commands`
    git remote -v
    git remote get-url origin
    git -C src remote show -n origin
    git ls-remote --get-url
    git config -l
    git config list
    git config --get-regexp 'url|x'
    git var -l
  `)("%j asks", (command) => {
    expect(judge(command).rule).toBe("secret_read");
  });

  test("what does not print it runs", () => {
    const command =
      "git remote; git remote get-url other; git config user.name; git config --get-regexp '^user\\.'";
    expect(judge(command).verdict).toBe("allow");
  });
});

describe("worktrees", () => {
  const { root, ws, files, judge } = scratchWorkspace();
  const ruleOf = (command: string) => judge(command, { sandboxed: false }).rule;

  beforeAll(() => {
    makeRepository(ws);
    for (const path of [".claude/worktrees/a", "trees/b", "../beside"])
      git(ws, "worktree", "add", "--detach", path);
    // One that only the repository names, and one that only names the repository.
    mkdirSync(join(ws, ".git/worktrees/forged"));
    writeFileSync(join(ws, ".git/worktrees/forged/gitdir"), `${root}/outside/.git\n`);
    mkdirSync(join(ws, "claims"));
    appendFileSync(join(ws, "claims/.git"), `gitdir: ${ws}/.git/worktrees/b\n`);
  });

  test.each([".claude/worktrees/a", "trees/b", "../beside"])(
    "work in %s runs, and its own settings ask",
    (path) => {
      expect(
        ruleOf(`git -C ${path} status; cd ${path} && echo x > src/a.ts && grep -r x src && npm test`),
      ).toBe("in_range");
      expect(ruleOf(`echo x > ${path}/.claude/settings.json`)).toBe("protected_write");
      expect(ruleOf(`echo x > ${path}/.git`)).toBe("protected_write");
      expect(ruleOf(`cat ${path}/.env`)).toBe("secret_read");
    },
  );

  test("a folder counts only if it and the repository name each other", () => {
    expect(worktreesOf(files)).toHaveLength(3);
    expect(ruleOf("cat ../outside/file.txt")).toBe("outside_read");
    expect(ruleOf("git -C claims status")).toBe("other_repository");
  });
});
