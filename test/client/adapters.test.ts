import { join } from "node:path";
import { handleMessage } from "../../client/hook/life-cycle";
import { attachedUser } from "./support/user";

/** An agent with names of its own, no call ids, and little patience. */
async function otherAgent() {
  const user = await attachedUser();
  jest.replaceProperty(process, "env", { ...user.env, XDG_CONFIG_HOME: join(user.home, "config") });
  const adapter = {
    id: "other",
    title: "Other",
    dialect: { view: { tool: "Read", fields: { path: "file_path" } }, sh: { tool: "Bash" } },
    waitSeconds: 0,
    read: (event) => ({ sessionId: "s", workspace: user.project, cwd: user.project, ...event }),
    write: (reply) => reply,
  };
  const hook = (event) => handleMessage(event, { adapter, target: {}, signal: new AbortController().signal });
  return { ...user, hook };
}

afterEach(() => jest.restoreAllMocks());

test("another agent's call is judged under our names, and by the field that the agent reads", async () => {
  const { hook, card, session } = await otherAgent();
  const view = (input) => hook({ type: "call", call: { tool: "view", input } });
  expect(await view({ path: "README.md" })).toMatchObject({ decision: "allow" });
  expect(await view({ path: ".env", file_path: "README.md" })).toMatchObject({ decision: "deny" });
  expect(await card()).toMatchObject({ tool: "Read", input: { file_path: ".env" } });
  expect((await session()).title).toBe("Other in project");
});

test("a call with no id that outlasts the hook keeps its request, runs once, and has its result", async () => {
  const { hook, allow, card, event } = await otherAgent();
  const call = { tool: "sh", input: { command: "rm -rf build" } };
  const propose = () => hook({ type: "call", call });
  expect((await propose()).reason).toContain("Call again");
  await propose();
  await allow(await card());
  expect((await propose()).decision).toBe("allow");
  await hook({ type: "result", call, isError: false, output: "removed" });
  expect(await event("tool_result")).toMatchObject({ content: "removed" });
  expect((await propose()).decision).toBe("deny");
});
