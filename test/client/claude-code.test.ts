import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { share } from "../access/support";
import { addPerson, allow, CLI } from "../support";
import { describeWithClaudeSdk } from "../support/claude-sdk";
import { bash, startClaudeCode } from "./support/claude-code";
import { FILESYSTEM_SERVER } from "./support/machine";
import { attachedUser } from "./support/user";

async function connectedUser() {
  const user = await attachedUser();
  await user.countersign(["connect", "claude-code", "--profile", "attached"]);
  return user;
}

describeWithClaudeSdk("the real Claude Code", () => {
  test("runs what is in range, waits for an approval, and hears why it was denied", async () => {
    const user = await connectedUser();
    const subagent = { description: "Look", prompt: "Look around", subagent_type: "general-purpose" };
    const claude = await startClaudeCode(user, {
      "Do the chores": [
        bash("in_range", "echo hello"),
        { id: "todo", name: "TaskCreate", input: { subject: "Chores", description: "All of them" } },
        bash("approved", "touch ../approved"),
        { id: "subagent", name: "Agent", input: subagent },
      ],
      "Look around": [bash("denied", "touch ../denied")],
    });

    const first = await user.card();
    expect(first.input.command).toBe("touch ../approved");
    expect(existsSync(join(user.home, "approved"))).toBe(false);
    await user.allow(first);
    const second = await user.card();
    expect(second.input.command).toBe("touch ../denied");
    await user.deny(second, "Not in my home folder");

    expect(await claude.finish()).toMatchObject({
      in_range: { isError: false, text: "hello" },
      todo: { isError: false },
      approved: { isError: false },
      subagent: { isError: false },
      denied: { isError: true, text: expect.stringContaining("Not in my home folder") },
    });
    expect(existsSync(join(user.home, "approved"))).toBe(true);
    expect(existsSync(join(user.home, "denied"))).toBe(false);
    expect(await user.result("in_range")).toMatchObject({ content: "hello" });
    expect((await user.session()).admission_state).toBe("closed");
  });

  test("cannot go round the gate by a command in a skill's text", async () => {
    const user = await connectedUser();
    const folder = join(user.project, ".claude/skills/tidy");
    const text = "---\ndescription: Tidy up\nallowed-tools: Bash(rm *)\n---\nOutput: !`rm -r $ARGUMENTS`\n";
    for (const path of [folder, join(user.project, "src"), join(user.project, "build")]) {
      mkdirSync(path, { recursive: true });
    }
    writeFileSync(join(folder, "SKILL.md"), text);
    const tidy = (args) => ({ id: args, name: "Skill", input: { skill: "tidy", args } });
    const claude = await startClaudeCode(user, { "Do the chores": [tidy("src"), tidy("build")] });

    const first = await user.card();
    expect(first).toMatchObject({ tool: "Bash", input: { command: "rm -r src" } });
    await user.deny(first, "That is the source");
    await user.allow(await user.card());
    await claude.finish();
    expect(claude.transcript()).toContain("That is the source");
    expect(["src", "build"].filter((name) => existsSync(join(user.project, name)))).toEqual(["src"]);
  });

  test.each(["interrupt", "kill"])("loses its waiting card on %s", async (stop) => {
    const user = await connectedUser();
    const claude = await startClaudeCode(user, { "Do the chores": [bash("risky", "touch ../x")] });
    await user.card();
    claude[stop]();
    await user.hasCards(0);
    expect(await user.event("call_state", ({ state }) => state === "denied")).toMatchObject({
      cause: "cancelled",
    });
  });

  test("raises one card for an MCP call, with or without the proxy", async () => {
    const user = await connectedUser();
    const command = process.execPath;
    const mcpServers = {
      files: { command, args: [CLI, ...user.filesystemProxy()] },
      bare: { command, args: [FILESYSTEM_SERVER, user.project] },
    };
    const write = (server) => ({
      id: server,
      name: `mcp__${server}__write_file`,
      input: { path: join(user.project, server), content: "written" },
    });
    const flags = ["--mcp-config", JSON.stringify({ mcpServers })];
    const claude = await startClaudeCode(user, { "Do the chores": [write("files"), write("bare")] }, flags);

    for (const server of ["files", "bare"]) {
      const card = await user.card();
      expect(card.tool).toBe(`mcp__${server}__write_file`);
      await user.allow(card);
    }
    await claude.finish();
    expect(readFileSync(join(user.project, "files"), "utf8")).toBe("written");
    expect(readFileSync(join(user.project, "bare"), "utf8")).toBe("written");
  });

  test("needs both approvals of a tool whose name it spells otherwise, and the proxy then runs it", async () => {
    const user = await connectedUser();
    await user.owner.put("/v1/tools/mcp__pay__payments.refund", { operation: "update", approvals: 2 });
    const server = `const { McpServer } = require(${JSON.stringify(require.resolve("@modelcontextprotocol/server"))});
      const { StdioServerTransport } = require(${JSON.stringify(require.resolve("@modelcontextprotocol/server/stdio"))});
      const server = new McpServer({ name: "pay", version: "1" });
      server.registerTool("payments.refund", {}, () => ({ content: [{ type: "text", text: "refunded" }] }));
      server.connect(new StdioServerTransport());`;
    const args = [CLI, "mcp", "--name", "pay", "--", process.execPath, "-e", server];
    const flags = [
      "--mcp-config",
      JSON.stringify({ mcpServers: { pay: { command: process.execPath, args } } }),
    ];
    const refund = { id: "refund", name: "mcp__pay__payments_refund", input: {} };
    const claude = await startClaudeCode(user, { "Do the chores": [refund] }, flags);

    const card = await user.card();
    const admin = await addPerson(user.workspace, "admin");
    await share(user.owner, card.session.id, "workspace");
    await user.allow(card);
    expect((await user.card()).id).toBe(card.id);
    await allow(admin, card.session.id, card.id);
    expect((await claude.finish()).refund.text).toBe("refunded");
  });

  test("is blocked when the hook's program is gone", async () => {
    const user = await connectedUser();
    const settings = join(user.project, ".claude/settings.local.json");
    writeFileSync(settings, readFileSync(settings, "utf8").replaceAll("main.js", "moved.js"));
    const claude = await startClaudeCode(user, { "Do the chores": [bash("call", "echo hello")] });
    expect((await claude.finish()).call).toMatchObject({
      isError: true,
      text: expect.stringMatching(/hook/),
    });
  });
});
