import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  allow,
  bash,
  deny,
  eventually,
  newWorkspace,
  openRequests,
  script,
  startScript,
  toolResults,
  turnEnded,
} from "../support";
import { workspaceOf } from "./workspace";

let ws, owner;
beforeAll(async () => ({ owner } = ws = await newWorkspace()));

test("a symlink that is swapped while its request waits makes the runner refuse the call", async () => {
  const id = await startScript(owner, []);
  await turnEnded(owner, id);
  const path = (name) => join(workspaceOf(ws.server, id), name);
  for (const name of ["old", "precious"]) {
    mkdirSync(path(name));
    writeFileSync(path(`${name}/data`), name);
  }
  symlinkSync("old", path("link"));
  await owner.post(`/v1/sessions/${id}/messages`, { message: script([bash("rm link/data")]) });
  const [{ request_id }] = await openRequests(owner, id);

  rmSync(path("link"));
  symlinkSync("precious", path("link"));
  // The worker looks again as it waits, and may see the swap before the answer comes.
  await owner.send("POST", `/v1/sessions/${id}/answers`, { request_id, kind: "permission", action: "allow" });
  expect(await toolResults(owner, id, 2)).toMatchObject([
    { is_error: true, content: expect.stringContaining("what this call would touch changed") },
  ]);
  expect(["old", "precious"].map((name) => readFileSync(path(`${name}/data`), "utf8"))).toEqual([
    "old",
    "precious",
  ]);
});

test("a question and two commands wait together, and each answer reaches its own call in any order", async () => {
  const options = [{ label: "Blue" }, { label: "Green" }];
  const questions = [
    { question: "Which colour?", options },
    { question: "What name?", options },
  ];
  const together = [
    bash("rm README.md"),
    { tool: "AskUserQuestion", input: { questions } },
    bash("rm package.json"),
  ];
  const id = await startScript(owner, [together, bash("git status --short")]);
  const requests = await openRequests(owner, id, 3);
  const requestFor = (text) => requests.find(({ summary }) => summary.includes(text)).request_id;

  await allow(owner, id, requestFor("package.json"));
  await (await owner.events(id)).next(({ event }) => event === "tool_result");
  await owner.post(`/v1/sessions/${id}/answers`, {
    request_id: requestFor("Which colour?"),
    kind: "question",
    answers: [
      { question_id: "q1", selected_option_ids: [], free_text: "Teal" },
      { question_id: "q0", selected_option_ids: ["q0o1"] },
    ],
  });
  expect((await owner.get(`/v1/sessions/${id}`)).status).toBe("needs_input");
  await deny(owner, id, requestFor("README.md"), "Keep it.");

  const results = await toolResults(owner, id);
  expect(
    Object.fromEntries(results.map(({ tool_use_id, content }) => [tool_use_id.at(-1), content])),
  ).toEqual({
    0: "Denied by The Owner: Keep it.",
    1: 'The user answered:\n"Which colour?"="Green"\n"What name?"="Teal"',
    2: "(no output)",
    3: " D package.json",
  });
});

test("interrupting a turn kills its command, withdraws its card, and leaves the session ready", async () => {
  const id = await startScript(owner, [[bash("echo > begun; sleep 60"), bash("rm README.md")], bash("ls")]);
  await openRequests(owner, id);
  await eventually(() => readFileSync(join(workspaceOf(ws.server, id), "begun")));
  await owner.post(`/v1/sessions/${id}/interrupt`, { target_turn_id: "1" });

  expect((await toolResults(owner, id)).map(({ state }) => state)).toEqual(["denied", "failed"]);
  expect((await turnEnded(owner, id)).status).toBe("interrupted");
  await owner.post(`/v1/sessions/${id}/messages`, { message: script([bash("ls README.md")]) });
  expect(await toolResults(owner, id, 2)).toMatchObject([{ content: "README.md" }]);
});

test("an agent does not go on from a call that an interrupt cancelled", async () => {
  const id = await startScript(owner, [bash("rm README.md")]);
  await openRequests(owner, id);
  await owner.post(`/v1/sessions/${id}/interrupt`, { target_turn_id: "1" });
  const events = await owner.events(id);
  expect(await events.next(({ data }) => data.phase === "interrupting")).toMatchObject({
    attempt_id: "att_01",
  });
  await events.next(({ event }) => event === "result");
  expect(events.items.map(({ event }) => event)).not.toContain("assistant");
});

test("calls that are proposed together get their cards in that order", async () => {
  // The first takes longest to send and to judge.
  const steps = ["a ".repeat(5_000), ..."bcdefgh"].map((name) => bash(`rm ${name}`));
  const id = await startScript(owner, [steps]);
  const requests = await openRequests(owner, id, steps.length);
  expect(requests.map(({ input }) => input)).toEqual(steps.map(({ input }) => input));
  await owner.post(`/v1/sessions/${id}/interrupt`, { target_turn_id: "1" });
});

test("the model hears of an expired request and of a call that the gate cannot take, and so do people", async () => {
  const id = await startScript(owner, [], {
    message: script([{ tool: "a\nb", input: {} }, bash("rm README.md")], {
      probe: btoa("printable characters"),
    }),
    permission_wait: { expire_after_seconds: 1 },
  });
  const { data } = await (await owner.events(id)).next(({ event }) => event === "error");
  expect(data).toMatchObject({ code: "CALL_REFUSED", message: expect.stringContaining("tool: must be") });
  expect((await turnEnded(owner, id)).result.result).toBe("done [probe:found]");

  await owner.post(`/v1/sessions/${id}/messages`, {
    message: script([], { probe: btoa("the request expired") }),
  });
  expect((await turnEnded(owner, id, 2)).result.result).toBe("done [probe:found]");
});

test("an approved read of a secret reaches the model and not the record, even when the command fails", async () => {
  const secret = "s3cret-in-a-file";
  const id = await startScript(owner, []);
  await turnEnded(owner, id);
  writeFileSync(join(workspaceOf(ws.server, id), ".env"), secret);
  await owner.post(`/v1/sessions/${id}/messages`, {
    message: script([bash("cat .env missing")], { probe: btoa(secret) }),
  });
  await allow(owner, id, (await openRequests(owner, id))[0].request_id);
  expect((await toolResults(owner, id, 2))[0].content).toMatch(/^\[This call read a secret/);
  expect((await turnEnded(owner, id, 2)).result.result).toBe("done [probe:found]");
});
