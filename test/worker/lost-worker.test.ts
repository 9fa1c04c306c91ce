// A lease takes 15 seconds to lapse, so one worker is killed with all of these sessions in its hands.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  allow,
  Api,
  WORKER_TOKEN,
  atEnd,
  bash,
  countersign,
  eventually,
  newWorkspace,
  openRequests,
  startScript,
  startServer,
  toolResults,
  turnEnded,
} from "../support";
import { describeWithClaudeSdk } from "../support/claude-sdk";
import { addClaudeProfile, startClaude, startModel, use } from "./claude";
import { commit, PUSH } from "./remotes";
import { workspaceOf } from "./workspace";

const NOTE = "echo ran >> log.txt";
const PLAYS = {
  TIDY: (results, prompt) => {
    if (prompt.includes("cut short by a restart")) return { text: `Told: ${prompt}` };
    return {
      toolUses: [use("Bash", { command: results.length === 0 ? NOTE : "rm README.md && echo removed" })],
    };
  },
};

let ws, owner, model;
beforeAll(async () => {
  model = await startModel(PLAYS);
  ({ owner } = ws = await newWorkspace(await startServer({ args: ["--no-worker"] })));
});

function runWorker(env = {}) {
  const args = ["worker", "--url", ws.server.url, "--workspaces", join(ws.server.dataDir, "workspaces")];
  const worker = countersign(args, { ...model.env, ...env });
  atEnd(worker.stop);
  return worker;
}

function processes() {
  const lines = execFileSync("ps", ["-A", "-o", "pid=,ppid=,state=,comm="], { encoding: "utf8" })
    .trim()
    .split("\n");
  return lines
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith("Z"))
    .map(([pid, parent, , ...name]) => ({ pid: Number(pid), parent: Number(parent), name: name.join(" ") }));
}

const logOf = (id) => readFileSync(join(workspaceOf(ws.server, id), "log.txt"), "utf8");

test("a worker with the wrong token says so, and ends", async () => {
  expect(await runWorker({ WORKER_TOKEN: "not-the-token-of-this-test-server" }).ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("The server refused WORKER_TOKEN"),
  });
});

describe("when a worker is killed and another starts", () => {
  let running, waiting, pushing, claude, card, second, itsClaudes;
  beforeAll(async () => {
    const first = runWorker();
    [running, waiting, pushing] = await Promise.all([
      startScript(owner, [bash(`${NOTE}; sleep 40`), bash("cat log.txt")]),
      startScript(owner, [bash(NOTE), bash("rm README.md"), bash("cat log.txt")]),
      startScript(owner, [commit("a"), PUSH]),
    ]);
    if (describeWithClaudeSdk === describe)
      claude = await startClaude(owner, await addClaudeProfile(owner), "TIDY");
    [[card]] = await Promise.all(
      [waiting, pushing, claude].filter(Boolean).map((id) => openRequests(owner, id)),
    );
    await eventually(() => expect(logOf(running)).toBe("ran\n"));
    itsClaudes = processes().filter(({ parent, name }) => parent === first.pid && name.endsWith("claude"));
    await first.stop("SIGKILL");
    second = runWorker();
  });

  test("a call that had started is unknown, and is not run again", async () => {
    const [lost, log] = await toolResults(owner, running);
    expect(lost).toMatchObject({
      state: "unknown",
      is_error: true,
      content: expect.stringContaining("It may have run"),
    });
    expect(log.content).toBe("ran");
    expect(await turnEnded(owner, running)).toMatchObject({ status: "completed", attempts: [{}, {}] });
  });

  test("a card stays open with its deadline, and the resumed turn runs no earlier tool again", async () => {
    expect(await openRequests(owner, waiting)).toEqual([card]);
    await allow(owner, waiting, card.request_id);
    expect(await toolResults(owner, waiting)).toMatchObject([{}, { state: "executed" }, { content: "ran" }]);
  });

  test("the next worker pushes the commit that the card showed", async () => {
    await allow(owner, pushing, (await openRequests(owner, pushing))[0].request_id);
    const [committed, pushed] = await toolResults(owner, pushing);
    expect(pushed.content).toBe(`Pushed ${committed.content} to agent/${pushing}.`);
  });

  describeWithClaudeSdk("Claude", () => {
    test("does not outlive its worker", () => {
      expect(itsClaudes).toHaveLength(1);
      expect(processes().map(({ pid }) => pid)).not.toContain(itsClaudes[0].pid);
    });

    test("goes on from its card, and is told what its calls did", async () => {
      await allow(owner, claude, (await openRequests(owner, claude))[0].request_id);
      const turn = await turnEnded(owner, claude);
      expect(turn).toMatchObject({
        status: "completed",
        result: { result: expect.stringContaining('"content":"removed"') },
      });
      expect(logOf(claude)).toBe("ran\n");
    });
  });

  describe("and stops", () => {
    test("a person's push waits for a worker, and of many that race for it one starts it and may report", async () => {
      expect((await second.stop()).code).toBe(0);
      const path = `/v1/sessions/${pushing}/push-requests`;
      const { id } = await owner.post(path);
      await allow(owner, pushing, id);

      const worker = Api.bearer(ws.server.url, WORKER_TOKEN);
      const claims = await Promise.all(
        Array.from({ length: 10 }, () => worker.post("/worker/claim", { sandboxed: true })),
      );
      const started = claims.flatMap(({ push }) => push ?? []);
      expect(started).toMatchObject([{ id }]);
      expect((await owner.get(`${path}/${id}`)).state).toBe("pushing");
      const report = (attempt) =>
        worker.refusal("POST", `/worker/pushes/${id}/result`, { attempt, is_error: false, content: "" });
      expect([await report("another"), await report(started[0].attempt)]).toEqual([
        "409 ATTEMPT_CONFLICT",
        "200",
      ]);
    });
  });
});
