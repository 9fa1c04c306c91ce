import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { CallRefusedError, openSession } from "../../client";
import { ROOT, sharedServer } from "../support";
import { attachedUser } from "./support/user";

async function setUp(options = {}) {
  const user = await attachedUser();
  const open = () => openSession({ url: user.url, key: user.key, ...options });
  return { user, open, session: await open() };
}

test("a call is asked about without waiting, and later run once from any process", async () => {
  const { user, open, session } = await setUp({ externalId: "ticket-7" });
  const [input, run] = [{ amount: 900 }, jest.fn(() => "refunded")];
  const asked = await session.ask("refund", input);
  const { callId } = asked;
  const tryIt = async (given = input) => (await open()).wrap("refund", run)(given, { callId, wait: false });
  expect(asked).toMatchObject({ state: "pending", url: expect.stringContaining((await user.card()).id) });
  await expect(tryIt()).rejects.toMatchObject({ name: "CallRefusedError", state: "pending" });

  await user.allow(await user.card());
  expect(await session.ask("refund", input, { callId })).toMatchObject({ state: "approved" });
  await expect(tryIt({ amount: 9000 })).rejects.toMatchObject({ code: "IDEMPOTENCY_CONFLICT" });
  const tries = await Promise.allSettled([tryIt(), tryIt(), tryIt()]);
  expect(tries.filter(({ status }) => status === "fulfilled")).toEqual([
    { status: "fulfilled", value: "refunded" },
  ]);
  expect(run).toHaveBeenCalledTimes(1);
  expect(await session.status(callId)).toMatchObject({ state: "executed" });
  expect(await session.status("another")).toBeUndefined();
});

test("a wrapped function runs after its approval, with the input as it was proposed", async () => {
  const { user, session } = await setUp();
  const input = { title: "Renew" };
  const onWaiting = jest.fn();
  const creating = session.wrap("create_task", (task) => ({ id: 7, ...task }))(input, {
    callId: "a/1",
    onWaiting,
  });
  input.title = "Changed meanwhile";
  const card = await user.card();
  await user.allow(card);
  expect(await creating).toEqual({ id: 7, title: "Renew" });
  expect(onWaiting.mock.calls).toEqual([
    [expect.objectContaining({ url: expect.stringContaining(card.id) })],
  ]);
  expect(await user.result("a/1")).toMatchObject({ is_error: false, content: '{"id":7,"title":"Renew"}' });
});

test("a denial throws with its reason, and an abort withdraws the card", async () => {
  const { user, session } = await setUp();
  const run = jest.fn();
  const createTask = session.wrap("create_task", run);
  const denied = createTask({}).catch((error) => error);
  await user.deny(await user.card(), "Wrong list");
  expect(await denied).toBeInstanceOf(CallRefusedError);
  expect(await denied).toMatchObject({ cause: "person", message: expect.stringContaining("Wrong list") });

  const controller = new AbortController();
  const aborted = createTask({}, { signal: controller.signal }).catch((error) => error);
  await user.card();
  controller.abort("enough");
  expect(await aborted).toBe("enough");
  expect(await user.cards()).toEqual([]);
  expect(run).not.toHaveBeenCalled();
});

test("of two processes that ask with one call id, one runs it; other input leaves its card alone", async () => {
  const { user, open, session } = await setUp({ externalId: "conversation-1" });
  const run = jest.fn();
  const ask = (through, input = {}) => through.wrap("create_task", run)(input, { callId: "same" });
  const outcomes = Promise.allSettled([ask(session), ask(await open())]);
  const card = await user.card();
  await expect(ask(session, { other: true })).rejects.toMatchObject({ code: "IDEMPOTENCY_CONFLICT" });
  await user.allow(card);
  expect((await outcomes).map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect(run).toHaveBeenCalledTimes(1);
});

test("a failure, a chosen record and a huge output are each recorded, and reach the caller whole", async () => {
  const { user, session } = await setUp();
  await user.owner.put("/v1/tools/look_up", { operation: "read" });
  const call = (callId, run, options?) => session.wrap("look_up", run, options)({}, { callId });

  await expect(call("fails", () => Promise.reject(new Error("No such row")))).rejects.toThrow("No such row");
  expect(await user.result("fails")).toMatchObject({ is_error: true, content: "No such row" });
  expect(await call("secret", () => "hunter2", { record: () => ({ content: "a password" }) })).toBe(
    "hunter2",
  );
  expect((await user.result("secret")).content).toBe("a password");
  const huge = '"😀'.repeat(1_000_000);
  expect((await call("huge", () => huge)) === huge).toBe(true);
  expect((await user.result("huge")).content.slice(-100)).toContain("[cut");
});

test("input that a card could not show, or that is over the limit, is refused", async () => {
  const { session } = await setUp();
  const createTask = session.wrap("create_task", jest.fn());
  await expect(createTask({ to: new Set(["everyone"]) })).rejects.toThrow('"to" is not');
  await expect(createTask({ text: "x".repeat(5 << 20) })).rejects.toThrow("4 MiB");
});

test("a key that was pasted with a line break is refused without being quoted", async () => {
  const refusal = await openSession({ url: sharedServer().url, key: "first\nhalf" }).catch((error) => error);
  expect(refusal).toMatchObject({ code: "NOT_CONFIGURED", message: expect.not.stringContaining("half") });
});

test("an ended session runs nothing more", async () => {
  const { user, session } = await setUp();
  await user.closeSession();
  await expect(session.wrap("TodoWrite", jest.fn())({})).rejects.toMatchObject({
    status: 401,
    message: expect.stringContaining("session has ended"),
  });
  await session.end();
});

test("requiring countersign/client loads no package and none of the server", () => {
  const script = `require("countersign/client"); console.log(JSON.stringify(Object.keys(require.cache)))`;
  const loaded = JSON.parse(execFileSync(process.execPath, ["-e", script], { cwd: ROOT }));
  const folder = join(ROOT, "dist/client");
  expect(loaded).toContain(join(folder, "index.js"));
  expect(loaded.filter((path) => !path.startsWith(folder))).toEqual([join(ROOT, "dist/policy/numbers.js")]);
});
