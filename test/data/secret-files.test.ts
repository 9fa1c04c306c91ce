import { allow, attach, newWorkspace } from "../support";
import { newWord, placesOf } from "./support";

const patch = "*** Begin Patch\n*** Update File: .env\n@@\n-A=1\n+A=2\n*** End Patch";

let ws;
beforeAll(async () => (ws = await newWorkspace()));

async function placesOfResult(tool, input, is_error = false) {
  const [gate, quoted] = [await attach(ws.owner), newWord()];
  const { request_id } = await gate.call("c", tool, input);
  if (request_id) await allow(ws.owner, gate.sessionId, request_id);
  await gate.call("c", tool, input);
  await gate.report("c", { content: `The lines around it: ${quoted}`, is_error });
  return placesOf(quoted, ws, gate.sessionId);
}

test.each([
  ["Edit", { file_path: ".env", old_string: "A=1", new_string: "A=2" }],
  ["Write", { file_path: ".env", content: "A=2" }],
  ["NotebookEdit", { notebook_path: ".env", new_source: "A=2" }],
  ["ApplyPatch", { patch }],
])("what %s says of a secret file is not stored, whether it succeeds or fails", async (tool, input) => {
  expect(await placesOfResult(tool, input)).toEqual([]);
  expect(await placesOfResult(tool, input, true)).toEqual([]);
});

test("what an edit says of any other file is stored", async () => {
  const edit = { file_path: "notes.txt", old_string: "a", new_string: "b" };
  expect(await placesOfResult("Edit", edit)).toContain("events");
});
