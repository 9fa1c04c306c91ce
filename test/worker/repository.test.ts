import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { Credential, readCredential } from "../../client/upstream-credential";
import { openTools, scratchFolder } from "./workspace";

const TOKEN = "repository-token-7f3a";
const host = { workspacesDir: scratchFolder(), secretsDir: scratchFolder() };
const source = scratchFolder();
const AS_PASSWORD = `Basic ${btoa(`x-access-token:${TOKEN}`)}`;
let remote, repository, wanted;
beforeEach(() => (wanted = { header: AS_PASSWORD, refusal: 403 }));

beforeAll(async () => {
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Sam", "-c", "user.email=sam@example.com", ...args], {
      cwd: source,
    });
  writeFileSync(join(source, "hello.txt"), "hello");
  git("init", "--quiet", "--initial-branch=trunk");
  git("add", ".");
  git("commit", "--quiet", "--no-gpg-sign", "--message=Start");
  git("update-server-info");

  remote = createServer(async ({ url, headers }, response) => {
    if (headers.authorization !== wanted.header) {
      return response
        .writeHead(wanted.refusal, { "content-type": "text/plain" })
        .end(`Refused: ${headers.authorization}`);
    }
    const file = await readFile(join(source, ".git", url.split("?")[0])).catch(() => undefined);
    response.writeHead(file ? 200 : 404).end(file);
  });
  await once(remote.listen(0, "127.0.0.1"), "listening");
  repository = {
    id: "docs",
    url: `http://127.0.0.1:${remote.address().port}/`,
    branch: "trunk",
    credential_ref: "git/docs",
  };
  mkdirSync(join(host.secretsDir, "git"));
  writeFileSync(join(host.secretsDir, "git/docs"), `\uFEFF${TOKEN}\r\n\r\n`);
  writeFileSync(join(host.secretsDir, "stale"), "stale-token-91c2");
});
afterAll(() => remote.close());

test("a repository is cloned with its credential, which the clone does not hold", async () => {
  const tools = await openTools(host, "direct", repository);
  expect(readFileSync(tools.path("hello.txt"), "utf8")).toBe("hello");
  expect(spawnSync("grep", ["-r", TOKEN, host.workspacesDir]).status).toBe(1);
});

test.each([401, 403])("a host that refuses a password with %i is given a bearer token", async (refusal) => {
  wanted = { header: `Bearer ${TOKEN}`, refusal };
  const workspacesDir = join(host.workspacesDir, `bearer-${refusal}`);
  const tools = await openTools({ ...host, workspacesDir }, "direct", repository);
  expect(readFileSync(tools.path("hello.txt"), "utf8")).toBe("hello");
});

test("a failed clone names the cause without the credential, and leaves nothing half made", async () => {
  const workspacesDir = join(host.workspacesDir, "failed");
  const cloning = openTools({ ...host, workspacesDir }, "direct", { ...repository, credential_ref: "stale" });
  await expect(cloning).rejects.toThrow(
    /^Cannot clone the repository docs: .*Refused: Basic eC1hY2Nlc3MtdG9rZW46\[credential\]/s,
  );
  expect(readdirSync(join(workspacesDir, readdirSync(workspacesDir)[0]))).toEqual(["home"]);
});

test.each([
  ["absent", undefined, "cannot be read (ENOENT)"],
  ["git/../../elsewhere", undefined, "leads out of COUNTERSIGN_SECRETS_DIR"],
  ["empty", "\n", "must hold one token"],
  ["two-lines", "first\nsecond", "must hold one token"],
])("the credential %s is refused, with the cause", async (reference, text, cause) => {
  if (text) writeFileSync(join(host.secretsDir, reference), text);
  await expect(readCredential(host.secretsDir, reference)).rejects.toThrow(cause);
});

test("an echoed credential is hidden in its common encodings", () => {
  const value = 'to/k"en+1?>>';
  const base64 = Buffer.from(value).toString("base64");
  const echoes = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value), base64];
  expect(new Credential(value).hideIn({ [value]: echoes })).toEqual({
    "[credential]": echoes.map(() => "[credential]"),
  });
});
