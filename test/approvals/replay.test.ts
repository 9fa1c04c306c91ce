import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect, localFiles } from "../../policy";
import {
  addAgent,
  addPerson,
  addTeam,
  allow,
  atEnd,
  attach,
  cardWith,
  deny,
  newWorkspace,
  openRequests,
  startScript,
} from "../support";

let ws, lead, member, agent, shared, run;
const replay = (body?) => ws.owner.post(`/v1/workspaces/${ws.id}/replay`, body);

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), "countersign-replay-"));
  atEnd(() => rmSync(folder, { recursive: true }));
  ws = await newWorkspace();
  [lead, member] = await Promise.all([addPerson(ws), addPerson(ws)]);
  agent = await addAgent(ws.owner, {
    teamId: (await addTeam(ws, { leads: [lead], members: [member] })).id,
    profileId: "attached",
  });
  shared = await attach(member, { agent_id: agent.id });
  const hidden = await attach(member);
  let count = 0;
  run = (gate, command) => {
    const call = { tool: "Bash", input: { command } };
    return gate.call(`call-${count++}`, call.tool, call.input, {
      effects: inspect(call, localFiles({ workspace: folder })),
    });
  };

  await allow(lead, shared.sessionId, (await run(shared, "go test ./...")).request_id, { remember: true });
  await run(shared, "go test ./...");
  await deny(lead, shared.sessionId, (await run(shared, "go test -v ./pkg")).request_id);
  for (const command of ["pytest", "go test ./... > ../out", "cat .env", "mkdir out"])
    await run(shared, command);
  for (let wave = 0; wave < 13; wave++)
    await Promise.all(Array.from({ length: 20 }, () => run(shared, "ls")));
  await run(hidden, "go test ./private");
  await run(hidden, "terraform plan");
  const question = { tool: "AskUserQuestion", input: { questions: [{ question: "Why?" }] } };
  await openRequests(ws.owner, await startScript(ws.owner, [question]));
  await ws.owner.post(`/v1/workspaces/${ws.id}/halt`);
  await run(shared, "ls");
  await ws.owner.post(`/v1/workspaces/${ws.id}/resume`);
});

test("under unchanged rules every call gets its recorded verdict", async () => {
  const unchanged = { skipped: 0, changed: 0, changed_unseen: 0, shifts: [], calls: [] };
  expect(await replay()).toEqual({ total: 271, ...unchanged });
  expect(await lead.post(`/v1/agents/${agent.id}/replay`, { card: cardWith(), writes: "ask" })).toEqual({
    total: 268,
    ...unchanged,
  });
});

test("a house command's replay lists the calls that the caller sees, and only counts the others", async () => {
  const replayed = await replay({ more_house_commands: { allow: [" go  test "] } });
  expect(replayed).toMatchObject({
    changed: 3,
    changed_unseen: 1,
    shifts: [{ from: "ask", to: "allow", count: 3 }],
  });
  expect(replayed.calls.map(({ summary }) => summary)).toEqual([
    "Run `go test -v ./pkg`",
    "Run `go test ./...`",
  ]);
});

test("a card, a profile and a policy can each be tried", async () => {
  const asking = cardWith({ tool_policy: { per_tool: { Bash: "ask" } } });
  const tightened = await lead.post(`/v1/agents/${agent.id}/replay`, { card: asking });
  expect([tightened.shifts, tightened.calls.length]).toEqual([
    [{ from: "allow", to: "ask", count: 261 }],
    100,
  ]);
  expect((await replay({ profile_id: "attached", permission_mode: "plan" })).calls).toMatchObject([
    { summary: "Run `mkdir out`", to: "ask" },
  ]);
  expect((await replay({ profile_id: "attached", tools: ["Read"] })).changed).toBe(269);
  expect((await replay({ writes: "read_only" })).calls).toContainEqual(
    expect.objectContaining({ summary: "Run `mkdir out`", to: "deny", rule: "read_only" }),
  );
  expect((await replay({ writes: "read_only", since: "2999-01-01T00:00:00Z" })).total).toBe(0);
});

test("the report ranks rules and commands, and names nothing from an unseen session", async () => {
  const report = await ws.owner.get(`/v1/workspaces/${ws.id}/question-report`);
  expect(report).toMatchObject({ asked: 7, unseen: 2 });
  expect(report.rules[0]).toEqual({ rule: "unknown_program", asked: 5, approved: 1, denied: 1 });
  expect(report.commands).toMatchObject([
    { command: "go test", asked: 2, approved: 1, denied: 1, profile_ids: ["attached"] },
    { command: "pytest", asked: 1, approved: 0, denied: 0 },
  ]);
  expect(JSON.stringify(report)).not.toMatch(/terraform|private/);
  expect(await lead.get(`/v1/agents/${agent.id}/question-report`)).toMatchObject({ asked: 5, unseen: 0 });
});

test("a draft's tools are read as a profile's are, and an unknown profile is not found", async () => {
  expect((await replay({ profile_id: "attached", tools: ["read", " bash "] })).changed).toBe(0);
  const path = `/v1/workspaces/${ws.id}`;
  expect(await ws.owner.refusal("POST", `${path}/replay`, { tools: ["Bsh"] })).toBe(
    "400 BAD_REQUEST unknown_tool",
  );
  expect(await ws.owner.refusal("POST", `${path}/replay`, { profile_id: "atached" })).toBe("404 NOT_FOUND");
  expect(await ws.owner.refusal("GET", `${path}/question-report?profile_id=atached`)).toBe("404 NOT_FOUND");
});

test("the report offers subcommands and in-place edits, and nothing that destroys, installs or publishes", async () => {
  const { id, owner } = await newWorkspace();
  const gate = await attach(owner);
  const offered = [
    ...[
      "tracker close 1",
      "tracker show 1",
      "tracker show 2",
      "tracker delete 1",
      "tracker show 3; tracker close 3",
    ],
    ...["sed -i s/a/b/ notes.md", "sed -i s/a/b/ more.md"],
  ];
  const notOffered = [
    ...["sed -i s/a/b/ .env", "sed -i s/a/b/ ../out.md", "sed -i s/a/b/ package.json"],
    ...[
      "/bin/rm a",
      "kill 1",
      "npm install left-pad",
      "cargo publish",
      "terraform apply",
      "npx scaffold@latest",
    ],
  ];
  for (const command of [...offered, ...notOffered]) await run(gate, command);

  const { asked, commands } = await owner.get(`/v1/workspaces/${id}/question-report`);
  expect(asked).toBe(offered.length + notOffered.length);
  expect(commands).toMatchObject([
    {
      command: "tracker",
      asked: 5,
      narrower: [
        { command: "tracker show", asked: 2 },
        { command: "tracker close", asked: 1 },
      ],
    },
    { command: "sed -i", asked: 2, narrower: [] },
  ]);
});

test("calls too large to share a batch are each counted once", async () => {
  const other = await newWorkspace();
  const gate = await attach(other.owner);
  for (let n = 0; n < 7; n++) {
    const words = ["make", randomBytes(n % 2 ? 100_000 : 10).toString("hex")];
    const parts = [{ text: "make", words, effects: [{ kind: "unknown_program", subject: "make" }] }];
    await gate.call(`c${n}`, "Bash", { command: "make" }, { effects: { version: 1, tool: "Bash", parts } });
  }
  expect(await other.owner.get(`/v1/workspaces/${other.id}/question-report`)).toMatchObject({ asked: 7 });
  expect(await other.owner.post(`/v1/workspaces/${other.id}/replay`)).toMatchObject({ total: 7, changed: 0 });
});

test("only administrators replay", async () => {
  expect(await member.refusal("POST", `/v1/agents/${agent.id}/replay`)).toBe("403 FORBIDDEN role");
  expect(await member.refusal("GET", `/v1/agents/${agent.id}/question-report`)).toBe("403 FORBIDDEN role");
  expect(await lead.refusal("POST", `/v1/workspaces/${ws.id}/replay`)).toBe("403 FORBIDDEN role");
  expect(await lead.refusal("GET", `/v1/workspaces/${ws.id}/question-report`)).toBe("403 FORBIDDEN role");
});
