import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../support";
import { attachedUser } from "./support/user";

const PYTHON = process.env.PYTHON ?? "python3";
const runs = (code) => spawnSync(PYTHON, ["-c", code]).status === 0 || process.env.CI === "true";
const withPython = runs("import sys; assert sys.version_info >= (3, 10)") ? test : test.skip;
const withLangGraph = runs("import langgraph") ? test : test.skip;
const ENV = { PYTHONPATH: join(ROOT, "python/src"), PYTHONDONTWRITEBYTECODE: "1" };

/** Resolves to what the program printed. */
function python(user, code, env = {}) {
  const program = `import asyncio, json\nfrom countersign import *\n${code.replace(/^ {4}/gm, "")}`;
  const ended = user.start(PYTHON, ["-c", program], "", { ...ENV, ...env });
  return Object.assign(
    ended.then(({ stdout, stderr }) => stdout + stderr),
    { child: ended.child },
  );
}

withPython("a decorated function runs as it was shown, and a refusal raises its reason", async () => {
  const user = await attachedUser();
  const printed = python(
    user,
    `
    tags = ["a"]
    with Session(user_request="Renew it", on_waiting=lambda status: tags.append("changed")) as session:
        class Tracker:
            @session.gated()
            def create_task(self, title, tags, due="Friday", **more):
                return {"title": title, "tags": tags}
        print(json.dumps(Tracker().create_task("Renew", tags, owner="Sam")))
        try:
            Tracker().create_task("Again", [])
        except CallRefusedError as refusal:
            print(refusal.cause, refusal)`,
  );
  const card = await user.card();
  expect(card).toMatchObject({
    tool: "create_task",
    input: { title: "Renew", tags: ["a"], due: "Friday", owner: "Sam" },
  });
  await user.allow(card);
  await user.deny(await user.card(), "Once is enough");
  expect(await printed).toMatch(/^{"title": "Renew", "tags": \["a"\]}\nperson .*Once is enough\n$/);
  expect(await user.event("tool_result")).toMatchObject({ content: '{"title": "Renew", "tags": ["a"]}' });
});

withPython("async functions wait side by side, a failure is recorded, and cancelling withdraws", async () => {
  const user = await attachedUser();
  const printed = python(
    user,
    `
    @Session().gated("pay")
    async def function(order):
        raise ValueError(f"No order {order}")
    async def main():
        tasks = [asyncio.create_task(function(order)) for order in range(9)]
        done, waiting = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        print(repr(done.pop().exception()))
        for task in waiting:
            task.cancel()
        await asyncio.wait(waiting)
    asyncio.run(main())`,
  );
  await user.allow((await user.hasCards(9)).find(({ input }) => input.order === 8));
  expect(await printed).toBe("ValueError('No order 8')\n");
  expect((await user.answered()).map(([state]) => state).sort()).toEqual([
    ...Array(8).fill("denied"),
    "failed",
  ]);
});

withPython("Ctrl-C withdraws the request", async () => {
  const user = await attachedUser();
  const printed = python(user, `Session().run("pay", {}, print)`);
  await user.card();
  printed.child.kill("SIGINT");
  expect(await printed).toContain("KeyboardInterrupt");
  expect(await user.cards()).toEqual([]);
});

withPython("a call is asked about without waiting, and run later by one of several processes", async () => {
  const user = await attachedUser();
  const later = () =>
    python(
      user,
      `
    session = Session(external_id="7")
    try:
        print(session.run("pay", {"amount": 9}, lambda given: "ran", call_id="a/1", wait=False))
    except CallRefusedError as refusal:
        print("not run")`,
    );
  const ask = `session = Session(external_id="7"); print(session.ask("pay", {"amount": 9}, call_id="a/1").state, session.status("b"))`;
  expect(await python(user, ask)).toBe("pending None\n");
  expect(await later()).toBe("not run\n");
  await user.allow(await user.card());
  expect(await python(user, ask)).toBe("approved None\n");
  expect((await Promise.all([later(), later(), later()])).sort()).toEqual([
    "not run\n",
    "not run\n",
    "ran\n",
  ]);
});

withPython("what a request could not show, and a server that cannot be used, run nothing", async () => {
  const user = await attachedUser();
  const failures = [
    ['{"when": {1: 2}}', {}, '"when" is not'],
    ['{"amount": float("nan")}', {}, '"amount" is not'],
    ['{"row": 2 ** 53 + 1}', {}, "Countersign answered 400"],
    ["{}", { COUNTERSIGN_URL: `${user.url}/elsewhere` }, "CountersignError"],
    ["{}", { COUNTERSIGN_KEY: "a secret" }, "has a space"],
    ["{}", { COUNTERSIGN_KEY: "" }, "Not logged in"],
  ];
  for (const [input, env, message] of failures) {
    const printed = await python(user, `Session().run("pay", ${input}, lambda _: print("r" + "an!"))`, env);
    expect(printed).toContain(message);
    expect(printed).not.toMatch(/ran!|a secret/);
  }
});

withLangGraph("the LangGraph example ends while it waits, and another process goes on", async () => {
  const user = await attachedUser();
  const run = () => user.start(PYTHON, [join(ROOT, "examples/langgraph_refund.py")], "", ENV);
  const waits = { code: 0, stdout: expect.stringContaining("Waiting for approval at http") };
  expect(await run()).toMatchObject(waits);
  expect(await run()).toMatchObject(waits);
  await user.allow(await user.card());
  expect(await run()).toMatchObject({ code: 0, stdout: "Refunded 900\n" });
});
