import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { atEnd, ROOT } from "../support";
import { startMessagesApi, toolResults } from "../support/messages-api";
import { attachedUser } from "./support/user";

const hasPython = spawnSync("python3", ["--version"]).status === 0 || process.env.CI === "true";

async function approveThenDeny(program, example, env = {}) {
  const user = await attachedUser();
  const run = () => user.start(program, [join(ROOT, "examples", example)], "", env);
  const approved = run();
  await user.allow(await user.card());
  const first = await approved;
  const denied = run();
  await user.deny(await user.card(), "Already renewed");
  return [first, await denied];
}

const OUTCOMES = [
  { code: 0, stderr: "", stdout: expect.stringMatching(/approval at http.*said: .*Renew the domain/s) },
  { code: 0, stderr: "", stdout: expect.stringContaining("Already renewed") },
];

test("the plain loop runs an approved call, and hears of a denied one", async () => {
  expect(await approveThenDeny(process.execPath, "plain-loop.mjs")).toEqual(OUTCOMES);
});

(hasPython ? test : test.skip)(
  "the Python example runs an approved call, and hears of a denied one",
  async () => {
    expect(await approveThenDeny("python3", "plain_http.py")).toEqual(OUTCOMES);
  },
);

test("the Vercel AI SDK's model gets an approved call's result, and a denied one's reason", async () => {
  const api = await startMessagesApi((request) => {
    const [result] = toolResults(request);
    if (result) return { text: `The tool said: ${result.text}` };
    return { toolUses: [{ name: "create_task", input: { title: "Renew the domain" } }] };
  });
  atEnd(() => api.close());
  const env = { ANTHROPIC_BASE_URL: `${api.url}/v1`, ANTHROPIC_API_KEY: "mock" };
  expect(await approveThenDeny(process.execPath, "vercel-ai-sdk.mjs", env)).toEqual(OUTCOMES);
});
