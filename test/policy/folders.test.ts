import { decide, defaultRules, inspect } from "../../policy";
import { bash, byRule, commands, scratchWorkspace } from "./workspace";

const { files, judge, effectsOf } = scratchWorkspace({
  files: {
    "../home/libs/.git/HEAD": "",
    "../home/libs/.gitignore": ".env\n",
    "../home/libs/.env": "",
    "../home/libs/src/a.ts": "",
    "../home/libs-old/a.ts": "",
    "../home/out/.claude/settings.json": "",
    "../home/out/bare/HEAD": "",
    "../home/out/linked/a.ts": "",
  },
  links: { "../home/libs/away": "../../outside", "../home/out/linked/libs": "../../libs" },
});
const team = { matches: [], folders: { read: ["~/libs/"], write: ["~/out"] } };
const ruleOf = (call, rules = {}) => judge(call, { sandboxed: false, team, ...rules }).rule;

test.each(
  byRule({
    in_range: commands`
      cat ~/libs/src/*.ts > copy.txt; grep -r x ~/libs/src; rg x ~/libs; git -C ~/libs log; cd ~/libs && ls
      echo x > ~/out/a.txt; mkdir -p ~/out/b; cat ~/out/a.txt; cd ~/out && npm test
    `,
    outside_read: commands`
      cat ~/libs-old/a.ts
      cat ~/libs/../libs-old/a.ts
      cat ~/libs/away/file.txt
      grep -R x ~/out/linked/../../libs/away
      cd ~/libs && git commit -m x
      cd ~/libs && npm test
    `,
    outside_search: ["grep -R x ~/out/linked"],
    outside_write: ["echo x > ~/libs/a.txt", "echo x > ~/out/linked/libs/a.txt"],
    secret_read: ["cat ~/libs/.env", "grep -r x ~/libs", "cp -r ~/libs more", "cat ~/libs/.e*"],
    secret_write: ["echo x > ~/out/.env"],
    protected_write: ["echo x > ~/out/.mcp.json", "rm -r ~/out", "tee ~/out/.claude/settings.json"],
    git_program: ["git -C ~/out/bare log"],
  }),
)("%j is decided by %s", (command, rule) => {
  expect(ruleOf(command)).toBe(rule);
});

test("file tools may read in either kind of folder, and write in one", () => {
  const on = (tool: string, file_path: string) => ruleOf({ tool, input: { file_path } });
  expect([on("Read", "~/libs/src/a.ts"), on("Write", "~/out/a"), on("Edit", "~/libs/src/a.ts")]).toEqual([
    "in_range",
    "in_range",
    "outside_write",
  ]);
});

test("any program may be given a folder to read, but only while the walls keep it from writing", () => {
  const confined = (command: string) => judge(command, { sandboxed: false, confined: true, team });
  expect(confined("go vet ~/libs/src")).toMatchObject({ verdict: "allow", confined: true });
  expect(confined("cd ~/libs && git fetch")).toMatchObject({ verdict: "ask", rule: "outside_read" });
});

test("paths that were not all listed or examined are not covered", () => {
  expect(ruleOf(`cat ~/libs/{1..300} ~/libs-old/a.ts`)).toBe("outside_read");
  expect(ruleOf(`cat ~/libs/${"a/".repeat(200)}b`)).toBe("outside_read");
  const olderClient = { ...effectsOf("cat ~/libs/src/a.ts"), home: undefined };
  const hosted = inspect(bash("cat ~/libs/.env/../a; grep -r x ~/libs"), {
    ...files,
    keepsToWorkspace: true,
  });
  for (const effects of [olderClient, hosted])
    expect(decide(effects, defaultRules({ team })).rule).toBe("outside_read");
});
