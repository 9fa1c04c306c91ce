import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { Api, newWorkspace } from "../support";
import { newMachine, permissionOf, preToolUse } from "./support/machine";

const harmless = preToolUse("Bash", { command: "ls" });
const credentialsOf = ({ home }) => join(home, ".config/countersign/credentials.json");

let owner;
beforeAll(async () => ({ owner } = await newWorkspace()));

test("stores a private key that starts sessions and cannot approve, and the hook finds it", async () => {
  const machine = newMachine();
  const typed = ` ${new URL(owner.url).host}/ \r\n\r\n ${owner.email.toUpperCase()} \r\n${owner.password}\r\n`;
  const { code, stdout, stderr } = await machine.countersign(["login"], typed);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });

  const path = credentialsOf(machine);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(statSync(dirname(path)).mode & 0o777).toBe(0o700);
  const stored = JSON.parse(readFileSync(path, "utf8"));
  expect(stored).toEqual({ url: owner.url, key: expect.any(String) });
  expect(stdout).not.toContain(stored.key);
  const me = await Api.bearer(owner.url, stored.key).get("/v1/auth/me");
  expect(me.scopes).toEqual(["sessions:read", "sessions:write"]);
  expect(permissionOf(await machine.hook(harmless)).decision).toBe("allow");

  machine.env.COUNTERSIGN_URL = `${owner.url}/other`;
  expect(await machine.hook(harmless)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`The stored key is for ${owner.url}.`),
  });
});

test.each([
  ["a wrong password", [], "not the password\n", /password/i],
  ["no password", [], "", /No password was given/],
  ["an address that is not http", ["--url", "ftp://127.0.0.1"], "", /must look like https:/],
])("%s is named as the cause, and nothing is stored", async (_, flags, input, cause) => {
  const machine = newMachine();
  const args = ["login", "--url", owner.url, "--email", owner.email, ...flags];
  expect(await machine.countersign(args, input)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(cause),
  });
  expect(existsSync(credentialsOf(machine))).toBe(false);
});
