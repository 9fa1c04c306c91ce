import { setTimeout as sleep } from "node:timers/promises";
import {
  allow,
  attach,
  bash,
  newWorkspace,
  openRequests,
  startScript,
  startServer,
  toolResults,
  turnEnded,
} from "../support";

test("after SIGKILL, an open request keeps its deadline, and its turn completes with no step run twice", async () => {
  const server = await startServer();
  const [{ owner }, counting] = [await newWorkspace(server), await newWorkspace(server)];
  const id = await startScript(owner, [
    bash("echo once >> log.txt"),
    bash("rm README.md"),
    bash("cat log.txt; ls"),
  ]);
  const before = await openRequests(owner, id);

  // Beside it, a countdown whose request expires during the outage.
  await counting.owner.put("/v1/tools/create_task", { operation: "create" });
  const policy = { writes: "auto_approve", countdown_seconds: 2, request_ttl_seconds: 3 };
  await counting.owner.patch(`/v1/workspaces/${counting.id}/permission-policy`, policy);
  const gate = await attach(counting.owner);
  const { expires_at } = await gate.call("task", "create_task", {});

  await server.kill();
  await sleep(Date.parse(expires_at) - Date.now());
  await server.start();

  expect(await gate.call("task", "create_task", {})).toMatchObject({ state: "denied", cause: "expired" });
  expect(await openRequests(owner, id)).toEqual(before);
  await allow(owner, id, before[0].request_id);
  const results = await toolResults(owner, id);
  expect(results.map(({ state }) => state)).toEqual(["executed", "executed", "executed"]);
  expect(results[2].content.match(/once/g)).toHaveLength(1);
  expect(results[2].content).not.toContain("README.md");
  expect(await turnEnded(owner, id)).toMatchObject({
    status: "completed",
    attempts: [{}, { attempt_id: "att_02" }],
  });
});
