import { readFileSync } from "node:fs";
import { join } from "node:path";
import { attachedUser } from "./support/user";

const SETTINGS = ".claude/settings.local.json";

let user;
beforeAll(async () => {
  user = await attachedUser();
  // With no agent to ask, and no bubblewrap.
  user.env.PATH = user.home;
});

async function faults(variables?) {
  const { code, stdout } = await user.countersign(["doctor"], "", variables);
  const found = stdout.split("\n").filter((line) => line.startsWith("fault"));
  expect(code).toBe(Math.min(found.length, 1));
  return found.join("\n");
}

test("names the fix for a folder with no agent, and finds no fault once one is connected", async () => {
  expect(await faults()).toContain("countersign connect");
  await user.countersign(["connect", "claude-code"]);
  expect(await faults()).toBe("");
});

test("names the fix for a login or a server that does not work", async () => {
  const { secret: tooStrong } = await user.owner.key(["sessions:write", "sessions:approve"]);
  for (const key of ["", "revoked", tooStrong]) {
    expect(await faults({ COUNTERSIGN_KEY: key })).toMatch(/Login: .*countersign login/);
  }
  expect(await faults({ COUNTERSIGN_URL: `${user.url}/v1/elsewhere` })).toMatch(/Server: .*--url/);
});

test.each([
  ["is gone", (text) => text.replaceAll("main.js", "moved.js")],
  ["disableAllHooks", (text) => text.replace("{", '{"disableAllHooks": true,')],
  ["not valid JSON", (text) => text.slice(1)],
  ["bubblewrap is not installed", (text) => text.replaceAll(' hook"', ' hook --profile attached-confined"')],
])("finds settings that would not work: %s", async (fault, spoil) => {
  const text = readFileSync(join(user.project, SETTINGS), "utf8");
  user.write({ [SETTINGS]: spoil(text) });
  const found = await faults();
  user.write({ [SETTINGS]: text });
  expect(found).toContain(fault);
});
