import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { cpSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { embeddedFolder } from "../../store/data-folder";
import { STACK_TRACE, temporaryFolder, testWith } from "../server/support";
import { allow, atEnd, attach, countersign, newWorkspace } from "../support";

/** A disk of this size that only the test sees. */
async function smallDisk(megabytes) {
  const folder = temporaryFolder();
  const mount = ["--dev-bind", "/", "/", "--size", String(megabytes * 2 ** 20), "--tmpfs", folder];
  const holder = spawn("bwrap", [...mount, "sh", "-c", "echo $$; exec cat"]);
  atEnd(() => holder.stdin.end());
  return `/proc/${String(await once(holder.stdout, "data")).trim()}/root${folder}`;
}

testWith("bwrap")(
  "the embedded database, on a full disk, exits with the cause and loses nothing",
  async () => {
    const dataDir = await smallDisk(120);
    const empty = process.env.EMPTY_EMBEDDED_DATABASE;
    if (empty) cpSync(empty, embeddedFolder(dataDir), { recursive: true });
    function serve(port) {
      const running = countersign(["serve", "--no-worker", "--port", port, "--data", dataDir]);
      atEnd(() => running.stop("SIGKILL"));
      return running;
    }
    const first = serve("0");
    const url = await first.listening();
    const { owner } = await newWorkspace({ url, dataDir });
    const gate = await attach(owner);
    const { request_id } = await gate.risky();

    const { bavail, bsize } = statfsSync(dataDir);
    writeFileSync(join(dataDir, "filler"), Buffer.alloc(bavail * bsize - 15 * 2 ** 20));
    async function writeUntilRefused() {
      for (let id = 0; ; id++)
        await gate.call(`big-${id}`, "Write", {
          file_path: "a",
          content: randomBytes(500_000).toString("hex"),
        });
    }
    await expect(writeUntilRefused()).rejects.toThrow("fetch failed");
    expect(await first.ended).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("No space left on device"),
    });
    expect(first.output()).not.toMatch(STACK_TRACE);

    rmSync(join(dataDir, "filler"));
    await serve(new URL(url).port).listening();
    await allow(owner, gate.sessionId, request_id);
    expect(await gate.risky()).toMatchObject({ run: true });
  },
);
