import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describeWithSandbox } from "../worker/workspace";
import { codex, copilot, describeWith, gemini } from "./support/other-agents";
import { attachedUser } from "./support/user";

const AGENTS = { codex, gemini, copilot };

async function connectedUser(name, ...flags) {
  const user = await attachedUser();
  user.commit({ "src/a.txt": "a\n", ".gitignore": ".env\n", ".env": "SECRET=1" });
  AGENTS[name].setUp(user);
  const connected = await user.countersign(["connect", name, ...flags]);
  const untrusted = await user.countersign(["doctor"]);
  await AGENTS[name].trust(user);
  return { ...user, connected, untrusted, has: (path) => existsSync(join(user.project, path)) };
}

const patchOf = (line) => `*** Begin Patch\n*** Add File: new.txt\n+new\n${line}\n*** End Patch`;

for (const [name, agent] of Object.entries(AGENTS)) {
  describeWith(name)(`the real ${name}`, () => {
    describeWithSandbox("confined", () => {
      test("runs commands in the walls, asks once to leave them, and hears of a denial", async () => {
        const user = await connectedUser(name, "--profile", "attached-confined");
        expect(user.connected.stderr).toContain("trust");
        expect(user.untrusted).toMatchObject({ code: 1, stdout: expect.stringContaining("trust") });
        // Copilot reads these too.
        await user.countersign(["connect", "claude-code"]);
        expect(await user.countersign(["doctor"])).toMatchObject({ code: 0 });

        const escape = (file) =>
          `node -e 'fs.writeFileSync("../" + "${file}", ""); fs.mkdirSync(".gi" + "t/hooks/x")'`;
        const running = agent.run(user, [
          agent.shell(`echo "it's $((1 + 1))" > inside; ${escape("escaped")}`),
          agent.shell(`# countersign: unconfined\nnode -e 'fs.writeFileSync("../" + "left", "")'`),
          agent.read(join(user.project, "src/tls.key")),
          agent.mcp("write_file", { path: join(user.project, "by-mcp"), content: "x" }),
        ]);
        const leaving = await user.card();
        expect(leaving).toMatchObject({ tool: "Bash", reason: expect.stringContaining("unconfined") });
        await user.allow(leaving);
        const reading = await user.card();
        expect(reading.tool).toBe("Read");
        await user.deny(reading, "That is a key");
        const writing = await user.card();
        expect(writing.tool).toBe("mcp__files__write_file");
        await user.allow(writing);
        const told = await running;

        expect(readFileSync(join(user.project, "inside"), "utf8")).toBe("it's 2\n");
        expect(["../escaped", "../left", "by-mcp"].map(user.has)).toEqual([false, true, true]);
        expect(await user.hookReports()).toMatchObject([
          { version: expect.stringMatching(/^\d+\.\d+\.\d+$/) },
        ]);
        expect(told[2]).toContain("That is a key");
        expect((await user.answered()).map(([state]) => state)).toEqual(["executed", "denied", "executed"]);
        expect((await user.event("tool_result")).content).toContain("EROFS");
        expect((await user.owner.get("/v1/sessions")).items).toMatchObject([{ admission_state: "closed" }]);
      });
    });
  });
}

describeWith("codex")("the real Codex in its own sandbox", () => {
  test("has a patch judged by its files, and asks once although it sends one twice or would ask too", async () => {
    const user = await connectedUser("codex");
    const calls = [
      { name: "apply_patch", input: patchOf("*** Add File: second.txt\n+x") },
      codex.shell(`apply_patch <<'EOF'\n${patchOf("*** Delete File: a.txt")}\nEOF`, { workdir: "src" }),
      codex.shell("touch ../outside", { sandbox_permissions: "require_escalated", justification: "To" }),
    ];
    const flags = ["--sandbox", "workspace-write", "--config", 'approval_policy="on-request"'];
    const running = codex.run(user, calls, flags);
    const patch = await user.card();
    expect(patch).toMatchObject({ tool: "ApplyPatch", reason: expect.stringContaining("a.txt") });
    await user.allow(patch);
    await user.allow(await user.card());
    await running;
    expect(["second.txt", "src/a.txt", "../outside"].map(user.has)).toEqual([true, false, true]);
    expect((await user.answered()).map(([state]) => state)).toEqual(["executed", "executed"]);
  });
});
