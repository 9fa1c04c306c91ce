import { addPerson, attach, newWorkspace } from "../support";
import { putRules, rulesPath } from "./support";

let ws, member, gate;
let count = 0;
const run = (command) => gate.call(`call-${count++}`, "Bash", { command });
const suggestions = async () => (await ws.owner.get(`/v1/workspaces/${ws.id}/question-report`)).suggestions;
const adoption = () => `${rulesPath(ws)}/adopt`;

beforeAll(async () => {
  ws = await newWorkspace();
  member = await addPerson(ws);
  gate = await attach(member);
});

test("a private session's habit is suggested, replayed and adopted, and then no longer asks", async () => {
  const ours = "# Ours\nversion: 1\nrules:\n  - { id: no-mail, tools: [send_email], then: deny }\n";
  await putRules(ws, ours);
  for (const number of [1, 2, 3, 4]) await run(`tracker show ACME-${number}`);
  expect(await suggestions()).toEqual([]);
  await run("tracker show ACME-5");
  const [suggestion] = await suggestions();
  expect(suggestion).toMatchObject({
    asked: 5,
    adopted: false,
    allowances: [{ id: "command:tracker show", asked: 5, adopted: false, example: null }],
  });
  expect(JSON.stringify(suggestion)).not.toContain("ACME");

  const allowances = ["command:tracker show"];
  expect(await ws.owner.post(`/v1/workspaces/${ws.id}/replay`, { allowances })).toMatchObject({
    changed: 5,
    changed_unseen: 5,
  });
  const adopted = await ws.owner.post(adoption(), { allowances });
  expect(adopted).toMatchObject({
    revision: 2,
    source: ours + suggestion.allowances[0].yaml.replace(/^(?=.)/gm, "  "),
  });
  expect(await run("tracker show ACME-6")).toMatchObject({
    state: "started",
  });
  expect(await run("tracker close ACME-6")).toMatchObject({ state: "pending" });
  expect(await suggestions()).toMatchObject([{ adopted: true, allowances: [{ adopted: true }] }]);
  expect(await ws.owner.post(adoption(), { allowances })).toMatchObject({ revision: 2, receipt_id: null });
});

test("only an admin adopts, and only what is an allowance and keeps the file's tests passing", async () => {
  const refusal = (api, id) => api.refusal("POST", adoption(), { allowances: [id] });
  expect(await refusal(member, "command:go test")).toBe("403 FORBIDDEN role");
  for (const id of ["go test", 'command:go" || true', "tool:*", "read:/a/../b", "constructor:x"])
    expect(await refusal(ws.owner, id)).toMatch(/^400 /);
  const { revision } = await putRules(
    ws,
    "version: 1\ntests:\n  - { tool: Bash, input: { command: go test }, expect: ask }",
  );
  expect(await refusal(ws.owner, "command:go test")).toMatch(/^400 /);
  expect(await ws.owner.get(rulesPath(ws))).toMatchObject({ revision });
});
