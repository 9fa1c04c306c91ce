import { setImmediate as nextTurn } from "node:timers/promises";
import { FairShare } from "../../gateway/limits/fair-share";

test("an agent's burst is let in one request a turn, in order, and holds up no other agent", async () => {
  const share = new FairShare();
  const letIn = [];
  for (const request of ["a1", "a2", "a3", "b1", "b2", "c1"])
    void Promise.resolve(share.stagger(request[0])).then(() => letIn.push(request));

  const turns = [];
  for (let turn = 0; turn < 3; turn++) {
    await (turn === 0 ? Promise.resolve() : nextTurn());
    turns.push(letIn.splice(0));
  }
  expect(turns).toEqual([["a1", "b1", "c1"], ["a2", "b2"], ["a3"]]);

  await nextTurn();
  expect(share.stagger("a")).toBeUndefined();
});
