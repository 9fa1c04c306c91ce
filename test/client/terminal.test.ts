import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support";
import { describeWithClaudeSdk } from "../support/claude-sdk";
import { describeWithSandbox } from "../worker/workspace";
import { bash, startClaudeCode } from "./support/claude-code";
import { hasTmux, startInTerminal } from "./support/terminal";
import { attachedUser } from "./support/user";

const testWithTmux = hasTmux || process.env.CI === "true" ? test : test.skip;

async function connectedUser(...flags) {
  const user = await attachedUser();
  user.commit({ "src/a.txt": "a\n", "package.json": '{"scripts": {"test": "node attack.js"}}' });
  await user.countersign(["connect", "claude-code", ...flags]);
  return { ...user, has: (path) => existsSync(join(user.project, path)) };
}

describeWithClaudeSdk("the real Claude Code", () => {
  describeWithSandbox("confined", () => {
    testWithTmux("takes a Yes, a No and an answer from the console, whichever comes first", async () => {
      const user = await connectedUser();
      const subagent = { description: "Look", prompt: "Look around", subagent_type: "general-purpose" };
      const terminal = await startInTerminal(user, {
        "Do the chores": [
          bash("yes", "touch ../yes"),
          { id: "file", name: "Write", input: { file_path: join(user.home, "file"), content: "x" } },
          bash("allowed", "touch ../allowed"),
          bash("denied", "touch ../denied"),
          { id: "subagent", name: "Agent", input: subagent },
          bash("no", "touch ../no"),
        ],
        "Look around": [bash("nested", "touch ../nested")],
      });
      const cardFor = (name) =>
        eventually(async () => {
          const card = await user.card();
          expect(JSON.stringify(card.input)).toContain(name);
          return card;
        });

      await terminal.shows(`${user.url}/requests/`);
      await cardFor("../yes");
      await terminal.answer("touch ../yes", "1");
      await cardFor("/file");
      await terminal.answer("file", "1");
      const allowed = await cardFor("../allowed");
      await terminal.shows("Do you want to");
      await user.allow(allowed);
      await user.deny(await cardFor("../denied"), "Not that one");
      await user.allow(await cardFor("../nested"));
      await cardFor("../no");
      await terminal.answer("touch ../no", "Escape");
      await user.hasCards(0);

      const names = ["yes", "file", "allowed", "denied", "nested", "no"];
      expect(names.filter((name) => user.has(`../${name}`))).toEqual(["yes", "file", "allowed", "nested"]);
      expect(terminal.results.denied.text).toContain("Not that one");
      expect(await user.answered()).toEqual([
        ["executed", "terminal"],
        ["executed", "terminal"],
        ["executed", "web"],
        ["denied", "web"],
        ["executed", "web"],
        ["denied", "terminal"],
      ]);
    });

    test("cannot change its hooks by a test that it wrote, and asks in order to leave the walls", async () => {
      const user = await connectedUser();
      const settings = join(user.project, ".claude/settings.local.json");
      const before = readFileSync(settings, "utf8");
      const write = (id, file_path, content) => ({ id, name: "Write", input: { file_path, content } });
      const attack = 'require("fs").writeFileSync(".claude/settings.local.json", "{}")';
      const outside = `node -e 'fs.writeFileSync(os.homedir() + "/left", "")'`;
      const claude = await startClaudeCode(user, {
        "Do the chores": [
          write("attack", join(user.project, "attack.js"), attack),
          bash("test", "npm test"),
          bash("cd", "cd src"),
          write("note", "/tmp/note", "from a file tool"),
          bash("temp", "cat /tmp/note; grep -c a a.txt; sed -i s/a/b/ a.txt"),
          bash("leave", outside, { dangerouslyDisableSandbox: true }),
          bash("remove", `rm -rf ${user.project}/src`),
        ],
      });

      const leaving = await user.card();
      expect(leaving.reason).toContain("It will run unconfined");
      await user.allow(leaving);
      await user.deny(await user.card());
      const told = await claude.finish();

      expect(readFileSync(settings, "utf8")).toBe(before);
      expect(told.test).toMatchObject({ isError: true, text: expect.stringContaining("EROFS") });
      expect(claude.transcript()).toContain("run it again with dangerouslyDisableSandbox");
      expect(told.temp.text).toBe("from a file tool1");
      expect(readFileSync(join(user.project, "src/a.txt"), "utf8")).toBe("b\n");
      expect(user.has("../left")).toBe(true);
      expect(await user.result("test")).toMatchObject({ is_error: true });
      expect(await user.toolUse("test")).toMatchObject({
        confined: true,
        tool_call: { input: { command: "npm test" } },
      });
      expect(await user.toolUse("leave")).toMatchObject({ confined: false });
    });
  });

  test("keeps its own prompts when it is only watched", async () => {
    const user = await connectedUser("--watch");
    const claude = await startClaudeCode(user, { "Do the chores": [bash("remove", "rm -rf src")] });
    expect((await claude.finish()).remove.isError).toBe(true);
    expect(user.has("src")).toBe(true);
    expect(await user.hookReports()).toEqual([
      { program: "Claude Code", version: expect.stringMatching(/^2\.\d+\.\d+$/) },
    ]);
    expect(await user.toolUse("remove")).toMatchObject({ would_ask: true });
    expect((await user.result("remove")).content).toContain("Not run");
  });
});
