import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  claudeCodeFolders,
  decide,
  defaultRules,
  effectsFor,
  inSessionTemp,
  rememberKey,
  splitAdvice,
} from "../../policy";
import { bash, byRule, commands, git, makeRepository, scratchWorkspace } from "./workspace";

const { root, ws, files, judge, effectsOf } = scratchWorkspace(
  {
    files: {
      "dist/a.js": "",
      "inner/.git/HEAD": "",
      "../temp/note.txt": "",
    },
  },
  (folder) => ({
    temp: join(folder, "temp"),
    agentFolders: claudeCodeFolders({
      home: join(folder, "home"),
      transcriptPath: join(folder, "home/.claude/projects/app/s1.jsonl"),
      sessionId: "s1",
    }),
  }),
);
const confined = (call, rules = {}) => judge(call, { sandboxed: false, confined: true, ...rules });
const unconfinedRun = (command: string) => ({
  tool: "Bash",
  input: { command, dangerouslyDisableSandbox: true },
});

beforeAll(() => {
  // `docs` is committed before git is told to ignore it.
  makeRepository(ws);
  writeFileSync(join(ws, ".gitignore"), "dist/\nnode_modules\ndocs\n");
  symlinkSync(join(ws, ".env"), join(root, "temp/link"));
  symlinkSync("/tmp/note.txt", join(ws, "link-tmp"));
});

describe("inside the walls", () => {
  test.each(
    byRule({
      in_range: commands`
        go test ./... 2>&1 | tail -n $LINES; CGO_ENABLED=0 make -j "$(nproc)"; python3 -c 'print(1)'
        npm test && git commit -am x; git -c user.name=x commit; git frobnicate --x; yarn build; npx tsc
        sed -i s/a/b/ README.md; find src -exec wc {} +; ls | xargs wc; f() { ls; }; ((x = 1))
        rm README.md; mv src lib; cp -r docs more; echo {} > package.json
        rm -rf dist node_modules/a dist/a.js; find dist -delete
        go build -o /tmp/app && cat /tmp/note.txt; cd /tmp; rm -rf a /tmp/b; echo > /tmp/a/.claude/x
        bash .claude/skills/a/run.sh; python3 .claude/skills/a/run.py
        docker --version; terraform fmt; cargo build; go mod tidy
        cat ~/.claude/skills/a/SKILL.md; python3 ~/.claude/skills/a/run.py
      `,
      recursive_delete: commands`
        rm -rf src
        rm -r docs
        rm -R dist src
        rm -rf "$DIR"
        sh -c 'rm --recursive src'
        ls | xargs rm -rf
        find src -delete
        echo new >> .gitignore; rm -rf new
      `,
      discards_work: commands`
        make && git reset --hard
        env A=1 git clean -f
      `,
      unparsed: commands`
        echo "open
      `,
    }),
  )("%j is decided by %s", (command, rule) => {
    expect(confined(command)).toMatchObject({
      rule,
      verdict: rule === "in_range" ? "allow" : "ask",
      confined: true,
    });
  });
});

describe("outside the walls", () => {
  test.each(
    byRule({
      in_range: commands`
        git fetch origin && git log -3 origin/main | head
        gh pr view 1 --json title | jq .title > title.txt
      `,
      mixed_command: commands`
        git fetch && npm test
        git fetch; git commit -m x
        git pull
        gh pr view $(./number)
        gh pr diff > /tmp/diff
        cd inner && git fetch
      `,
      network: commands`
        make; curl x
      `,
      needs_outside: commands`
        docker ps
        kubectl get pods
        npm --prefix src install
        yarn
        python3 -m pip install x
        go get x
        timeout 9 cargo install x
        git config user.name x
      `,
      secret_read: commands`
        python3 x.py .env
        cat /tmp/link
        rg -uu x dist .
      `,
      protected_write: commands`
        sed -i s/a/b/ .claude/settings.json
        python3 edit.py .claude/settings.json
        echo x > ~/.claude/skills/a/.mcp.json
      `,
      outside_read: commands`
        go test ../outside
        cat ~/.claude/projects/app/s2/tool-results/a.txt
      `,
      outside_write: commands`
        echo x > ~/.claude/skills/a/SKILL.md
      `,
      push_approval: commands`
        git push origin work
      `,
      github_write: commands`
        gh pr create --fill
      `,
    }),
  )("%j is decided by %s", (command, rule) => {
    const decision = confined(command, { remembered: true });
    expect(decision).toMatchObject({
      rule,
      verdict: rule === "in_range" ? "allow" : "ask",
      confined: false,
      rememberable: false,
    });
    expect(decision.reason.endsWith("It will run unconfined.")).toBe(rule !== "in_range");
  });

  test("a house command gives no leave to cross them", () => {
    expect(confined("docker ps", { house: { allow: ["docker"], ask: [] } }).verdict).toBe("ask");
  });

  test("a push that needs no approval asks once the repository has a hook for it", () => {
    const rules = { push: { policy: "allow", approveBeforePush: false, approvals: 1 } };
    expect(confined("git push origin work", rules)).toMatchObject({ verdict: "allow", confined: false });
    mkdirSync(join(ws, "hooks"));
    writeFileSync(join(ws, "hooks/pre-push"), "");
    git(ws, "config", "core.hooksPath", "hooks");
    expect(confined("git push origin work", rules).rule).toBe("mixed_command");
  });

  test("the model is told to split a command only where that would spare the question", () => {
    expect(splitAdvice(effectsOf("git fetch && npm test"))).toMatch(/^`git fetch` needs the outside.*split/);
    expect(splitAdvice(effectsOf("git pull"))).toContain("`git fetch` and `git merge`");
    for (const call of ["docker ps", "git fetch", "npm test", unconfinedRun("npm test")])
      expect(splitAdvice(effectsOf(call))).toBeNull();
  });
});

describe("a request to leave the sandbox", () => {
  test("asks, confined or not, and also when an older client's effects lack it", () => {
    const call = unconfinedRun("ls");
    expect(confined(call)).toMatchObject({ verdict: "ask", rule: "leaves_sandbox", confined: false });
    expect(decide(effectsFor(call, effectsOf("ls")), defaultRules()).rule).toBe("leaves_sandbox");
    expect(judge({ tool: "Bash", input: { command: "ls", dangerouslyDisableSandbox: false } }).verdict).toBe(
      "allow",
    );
  });

  test("is not covered by an approval that was remembered without it", () => {
    const keyOf = (call) => rememberKey(call, effectsOf(call));
    expect(keyOf(unconfinedRun("make"))).not.toBe(keyOf(bash("make")));
  });
});

test.each([
  ["Write", { file_path: "/tmp/a.txt" }, "in_range", "temp_file"],
  ["Edit", { file_path: "{ws}/package.json" }, "in_range", "package_settings"],
  ["Read", { file_path: "/tmp/link" }, "secret_read", "secret_read"],
  // A file tool follows a symlink to the host's folder.
  ["Read", { file_path: "{ws}/link-tmp" }, "outside_read", "outside_read"],
  ["Glob", { pattern: "*/../*" }, "unresolved_path", "unresolved_path"],
  ["Write", { file_path: "~/.claude/plans/a.md" }, "in_range", "in_range"],
  ["Read", { file_path: "~/.claude/projects/app/s1/tool-results/a.txt" }, "in_range", "in_range"],
  ["Write", { file_path: "~/.claude/plans/../settings.json" }, "protected_write", "protected_write"],
])("%s with %j is decided by %s when confined, and else by %s", (tool, input, rule, otherwise) => {
  expect(confined({ tool, input }).rule).toBe(rule);
  expect(confined({ tool, input })).not.toHaveProperty("confined");
  expect(confined({ tool, input }, { confined: false }).rule).toBe(otherwise);
});

test("a file tool's /tmp is the session's folder, but for the workspace's own place in it", () => {
  expect(inSessionTemp("/tmp/a/../b", files)).toBe(join(root, "temp/b"));
  expect(inSessionTemp(join(ws, "a"), files)).toBe(join(ws, "a"));
  expect(confined(`cd /tmp && rm -rf ${join("..", ws)}/src`).rule).toBe("recursive_delete");
});

test("plan mode still lets only reading run", () => {
  expect(confined("make", { mode: "plan" })).toMatchObject({ verdict: "ask", confined: true });
});
