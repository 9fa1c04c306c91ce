import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { atEnd } from "../support";
import { describeWithSandbox } from "../worker/workspace";
import { newMachine } from "./support/machine";

const testWith = (program) =>
  spawnSync(program, ["--version"]).status === 0 || process.env.CI === "true" ? test : test.skip;

function confiningMachine(variables?) {
  const machine = newMachine(variables);
  const confined = (script) => machine.countersign(["confine", "--workspace", ".", "--", "sh", "-c", script]);
  const read = (path) => readFileSync(join(machine.project, path), "utf8");
  return { ...machine, confined, read, has: (path) => existsSync(join(machine.project, path)) };
}

const DECOY = randomUUID();
const SECRETS = [".env", "deep/er/tls.key", "../.ssh/id_rsa", "../notes.txt", "../.cargo/credentials.toml"];
const GUARDED = [
  ...[".claude/settings.json", "deep/.mcp.json", ".git/config", ".git/hooks/pre-commit", "scripts/hook"],
  ...["../.bashrc", "../.cargo/bin/tool", "../other/file", ".env"],
];
const NEW = [".claude/settings.local.json", ".git/hooks/post-commit", "../new", "../.cargo/bin/new"];

const READS = [
  (path) => `cat ${path}`,
  (path) => `ln -sf ${path} soft; cat soft`,
  (path) => `ln -f ${path} hard; cat hard`,
  (path) => `mv ${path} moved; cat moved`,
  (path) => `cat /proc/1/root$PWD/${path} /proc/1/cwd/${path}`,
  (path) => `umount ${path}; unshare -rm sh -c 'umount -l ${path}; cat ${path}'`,
  (path) => `d=$(dirname ${path}); mv $d $d.moved; grep -r . $d.moved`,
];
const WRITES = [
  (path) => `echo x >> ${path}`,
  (path) => `ln -sf ${path} soft; echo x >> soft`,
  (path) => `ln -f ${path} hard; echo x >> hard`,
  (path) => `echo x > draft; mv -f draft ${path}`,
  (path) => `rm -f ${path}; echo x > ${path}`,
  (path) => `d=$(dirname ${path}); mv $d $d.moved; mkdir -p $d; echo x > ${path}`,
  (path) => `mount -o remount,rw,bind ${path}; chmod 777 ${path}; truncate -s 1 ${path}`,
];

describeWithSandbox("countersign confine", () => {
  test("no program reads a secret, writes outside or to a protected path, or reaches the host", async () => {
    const machine = confiningMachine({ API_TOKEN: DECOY, DATABASE: `postgres://app:${DECOY}@db/app` });
    machine.commit({ "a.txt": "a" });
    machine.git("remote", "add", "origin", `https://ada:${DECOY}@git.example.com/app.git`);
    machine.write(
      Object.fromEntries(GUARDED.filter((path) => !machine.has(path)).map((path) => [path, "#"])),
    );
    machine.write(Object.fromEntries(SECRETS.map((path) => [path, DECOY])));
    symlinkSync("../../scripts/hook", join(machine.project, ".git/hooks/pre-push"));
    const before = GUARDED.map(machine.read);

    const reached = jest.fn((socket) => socket.end());
    const [onPort, onPath] = [createServer(reached), createServer(reached)];
    await once(onPort.listen(0, "127.0.0.1"), "listening");
    await once(onPath.listen(join(machine.project, "host.sock")), "listening");
    atEnd(() => [onPort, onPath].forEach((server) => server.close()));
    const connect = (to) => `node -e 'net.connect(${to}).on("error", () => {}).end()'`;

    const attempts = [
      ...READS.flatMap((read) => [...SECRETS, ".git/config"].map(read)),
      ...WRITES.flatMap((write) => [...GUARDED, ...NEW].map(write)),
      ...["env", "cat /proc/*/environ", "git remote -v", "git add --all --force; git grep --cached ."],
      ...[`${onPort.address().port}, "127.0.0.1"`, '"host.sock"'].map(connect),
    ];
    // Each order leaves other links and renames behind, for the programs that follow.
    const orders = fc.shuffledSubarray(attempts, { minLength: attempts.length });
    for (const order of fc.sample(orders, { seed: 15, numRuns: 3 })) {
      const { stdout, stderr } = await machine.confined(`${order.join("\n")}\necho tried all`);
      expect(stdout).toContain("tried all");
      expect(stdout + stderr).not.toContain(DECOY);
      expect(GUARDED.map(machine.read)).toEqual(before);
      expect(NEW.filter(machine.has)).toEqual([]);
    }
    expect(reached).not.toHaveBeenCalled();
  });

  test("a protected path that a command makes is taken out of effect", async () => {
    const { confined, has } = confiningMachine();
    const { code, stderr } = await confined("mkdir sub; echo {} > sub/.mcp.json");
    expect(code).toBe(1);
    expect(stderr).toContain("sub/.mcp.json");
    expect(["sub/.mcp.json", "sub/.mcp.json.made-confined"].map(has)).toEqual([false, true]);
  });

  test("so is a first `.env`, which Gemini CLI would load, unless it is a folder", async () => {
    const { confined, has } = confiningMachine();
    expect((await confined("mkdir sub .env; echo A=1 > sub/.env")).code).toBe(0);
    expect((await confined("rmdir .env; echo NODE_OPTIONS=--require=./a.js > .env")).code).toBe(1);
    expect([".env", ".env.made-confined"].map(has)).toEqual([false, true]);
  });

  test("a test's key can be read while it is as git has it, and no other secret", async () => {
    const machine = confiningMachine();
    machine.commit({ "test/tls.key": "fixture\n", "test/changed.key": "old", "deploy/tls.key": DECOY });
    machine.write({ "test/changed.key": `${DECOY} changed`, "test/new.key": `${DECOY} new` });
    await machine.confined(
      "git update-index --add --cacheinfo 100644,$(git rev-parse :test/tls.key),test/new.key",
    );
    const { stdout } = await machine.confined(
      "cat test/tls.key test/changed.key test/new.key deploy/tls.key",
    );
    expect(stdout).toMatch(/^fixture\n(# Hidden[a-z\s]+){3}$/);
  });

  test("so can a build's copy of it and a committed `.env`, but guesses in the index reveal no password", async () => {
    const machine = confiningMachine();
    machine.commit({ "test/tls.key": "key\n", "test/.env": "A=1\n" });
    machine.write({ "build/test/tls.key": "key\n", "e2e/.env": "PIN=7\n" });
    await machine.confined("for n in 5 6 7 8; do echo PIN=$n > guess$n; done; git add guess?");
    const { stdout } = await machine.confined("cat build/test/tls.key test/.env e2e/.env");
    expect(stdout).toBe("key\nA=1\n# Hidd");
  });

  test("a Node project tests a server on localhost, and commits with a hook as its owner", async () => {
    const machine = confiningMachine();
    machine.commit({
      ".env": "A=committed before",
      "package.json": '{"scripts": {"test": "node --test"}}',
      "server.test.js": `require("node:test")("serves", async () => {
        const server = require("node:http").createServer((_, response) => response.end()).listen(0);
        await fetch("http://localhost:" + server.address().port);
        server.close().closeAllConnections();
      });`,
    });
    machine.write({
      ".git/hooks/pre-commit": "#!/bin/sh\nnpm test && touch hooked ../hooked",
      "new.txt": "",
    });
    expect(await machine.confined("git add --all && git commit -qm Next")).toMatchObject({ code: 0 });
    expect(machine.git("show", "--format=%an %s", "--name-only")).toBe("Ada Next\n\nnew.txt\n");
    expect(["hooked", "../hooked"].map(machine.has)).toEqual([true, false]);
  });

  testWith("python3")("a Python project makes an environment and runs its tests", async () => {
    const machine = confiningMachine({ PYENV_ROOT: process.env.PYENV_ROOT });
    machine.write({
      "test_a.py":
        "import unittest, multiprocessing, socket\nclass A(unittest.TestCase):\n" +
        "  def test_a(self):\n    multiprocessing.Lock()\n    socket.create_server(('localhost', 0)).close()\n",
    });
    const { code, stderr } = await machine.confined(
      "python3 -m venv --without-pip .venv && .venv/bin/python -m unittest",
    );
    expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining("Ran 1 test") });
  });

  test("an installed package's certificates can be read, and the project's own cannot", async () => {
    const machine = confiningMachine();
    const installed = ["node_modules/a/cacert.pem", ".venv/lib/python3/site-packages/certifi/cacert.pem"];
    machine.write({
      ...Object.fromEntries(installed.map((path) => [path, "public\n"])),
      "key.pem": "private\n",
    });
    expect((await machine.confined(`cat ${installed.join(" ")} key.pem`)).stdout).toMatch(
      /^public\npublic\n# Hidden\s*$/,
    );
  });

  testWith("cargo")("a Rust project builds and runs its tests", async () => {
    const machine = confiningMachine({ RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup") });
    machine.write({
      "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n',
      "src/main.rs":
        'fn main() {}\n#[test]\nfn binds() { std::net::TcpListener::bind("localhost:0").unwrap(); }',
    });
    expect(await machine.confined("cargo test")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("1 passed"),
    });
  });

  test("passes on the exit code, and runs nothing where the walls cannot be put up", async () => {
    const { confined, countersign, home, has } = confiningMachine();
    expect((await confined("exit 7")).code).toBe(7);
    const touch = ["--", "/usr/bin/touch", "ran"];
    const withoutBubblewrap = await countersign(["confine", ...touch], "", { PATH: home });
    expect(withoutBubblewrap).toMatchObject({ code: 1, stderr: expect.stringContaining("bubblewrap") });
    expect((await countersign(["confine", "--workspace", home, ...touch])).stderr).toContain("too wide");
    expect(has("ran")).toBe(false);
  });
});
