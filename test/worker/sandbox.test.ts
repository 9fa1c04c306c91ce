import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describeWithSandbox, openTools, scratchFolder } from "./workspace";

const workspacesDir = scratchFolder();
const outside = scratchFolder();

describeWithSandbox("the sandbox", () => {
  let tools;
  beforeAll(async () => (tools = await openTools({ workspacesDir }, "sandbox")));

  test("shows the workspace at its host path", async () => {
    expect(await tools.text("Bash", { command: "pwd" })).toBe(tools.workspace.folder);
  });

  test("keeps an approved call from the host's files and from other sessions'", async () => {
    const other = await openTools({ workspacesDir }, "sandbox");
    const file_path = join(outside, "notes.txt");
    writeFileSync(file_path, "the host's");

    expect(await tools.text("Read", { file_path })).toContain("No such file");
    expect(await tools.text("Read", { file_path: other.path("README.md") })).toContain("No such file");
    await tools.run("Write", { file_path, content: "the agent's" });
    await tools.run("Bash", { command: "touch ../beside" });
    expect(readFileSync(file_path, "utf8")).toBe("the host's");
    expect(existsSync(tools.path("../beside"))).toBe(false);
  });

  test("has read-only system folders", async () => {
    const command = "for folder in / /usr /etc /proc/sys .; do test -w $folder && echo $folder; done";
    expect(await tools.text("Bash", { command })).toBe(".");
  });

  test("knows localhost and its own user, and none of the host's names", async () => {
    const script = 'dns.lookup("localhost", 4, (_, address) => console.log(address, os.userInfo().username))';
    expect(await tools.text("Bash", { command: `node -e '${script}'` })).toBe("127.0.0.1 agent");
    expect(await tools.text("Bash", { command: "wc -l </etc/passwd" })).toBe("1");
  });

  test("has no network, not even the host's loopback", async () => {
    const server = createServer((_request, response) => response.end("reached"));
    await once(server.listen(0, "127.0.0.1"), "listening");
    const command = `node -e 'fetch("http://127.0.0.1:${server.address().port}").then((r) => r.text(), (e) => e.cause.code).then(console.log)'`;
    try {
      expect(await tools.text("Bash", { command })).toBe("ECONNREFUSED");
      expect(await (await openTools({ workspacesDir }, "direct")).text("Bash", { command })).toBe("reached");
    } finally {
      server.close();
    }
  });
});
