import { existsSync } from "node:fs";
import { join } from "node:path";
import { allow, deny, newWorkspace, openRequests, startServer, toolResults, turnEnded } from "../support";
import { describeWithClaudeSdk } from "../support/claude-sdk";
import { addClaudeProfile, startClaude, startModel, use } from "./claude";
import { workspaceOf } from "./workspace";

const usage = { input_tokens: 1000, output_tokens: 100 };
const heard = (results) => ({ text: results.map(({ text }) => text).join(" | "), usage });
const thenReport =
  (...toolUses) =>
  (results) =>
    results.length > 0 ? heard(results) : { toolUses, usage };

const PLAYS = {
  TIDY: thenReport(
    use("Bash", { command: "rm README.md" }),
    use("mcp__countersign__Bash", { command: "ls README.md" }),
  ),
  RECALL: (_results, _prompt, { messages }) => ({
    text: `Remembers: ${JSON.stringify(messages).includes("TIDY")}`,
    usage,
  }),
  DELEGATE: thenReport(
    use("Agent", { description: "Clean", prompt: "SUBTASK", subagent_type: "general-purpose" }),
  ),
  SUBTASK: thenReport(
    use("Bash", { command: "rm package.json" }),
    use("WebFetch", { url: "http://127.0.0.1/" }),
  ),
  WANDER: thenReport(use("Agent", { description: "Clean", prompt: "SUBTASK", isolation: "worktree" })),
  REFUSE: () => ({ status: 400, error: "invalid_request_error" }),
};

describeWithClaudeSdk("hosted Claude", () => {
  let ws, owner, model, profileId;
  beforeAll(async () => {
    model = await startModel(PLAYS);
    ({ owner } = ws = await newWorkspace(await startServer({ env: model.env })));
    profileId = await addClaudeProfile(owner);
  });

  test("waits for an approval, remembers its earlier turns, and records each turn's usage and cost", async () => {
    const id = await startClaude(owner, profileId, "TIDY");
    await allow(owner, id, (await openRequests(owner, id))[0].request_id);
    const first = await turnEnded(owner, id);
    expect(first).toMatchObject({ status: "completed", usage: { input_tokens: 2000, output_tokens: 200 } });
    expect(first.result.result).toMatch(/no output.*No such file/s);

    await owner.post(`/v1/sessions/${id}/messages`, { message: "RECALL" });
    const second = await turnEnded(owner, id, 2);
    expect(second).toMatchObject({ result: { result: "Remembers: true" }, usage });
    expect(Number(second.usage.cost_usd)).toBeGreaterThan(0);
    expect(Number(first.usage.cost_usd)).toBeCloseTo(2 * Number(second.usage.cost_usd), 5);
    expect(await owner.get(`/v1/sessions/${id}/usage`)).toMatchObject({
      token_count: 3300,
      cost: { kind: "estimated" },
    });
  });

  test("a subagent's calls cannot skip the gate, and its usage counts", async () => {
    const id = await startClaude(owner, profileId, "DELEGATE");
    const [request] = await openRequests(owner, id);
    expect(request.input).toEqual({ command: "rm package.json" });
    await deny(owner, id, request.request_id, "Not that one.");

    const turn = await turnEnded(owner, id);
    expect(turn.result.result).toMatch(
      /Denied by The Owner: Not that one\..*No such tool available: WebFetch/s,
    );
    expect(turn.usage.input_tokens).toBe(4000);
    expect(existsSync(join(workspaceOf(ws.server, id), "package.json"))).toBe(true);
    expect((await toolResults(owner, id)).map(({ state }) => state)).toEqual([
      "executed",
      "denied",
      "denied",
    ]);

    const events = await owner.events(id);
    await events.next(({ event }) => event === "result");
    const [start, ...inner] = events.items
      .filter(({ event }) => event === "tool_use")
      .map(({ data }) => data);
    expect(inner.map((call) => call.parent_tool_use_id)).toEqual([start.tool_call.id, start.tool_call.id]);
  });

  test("a subagent that would leave the workspace does not start", async () => {
    const id = await startClaude(owner, profileId, "WANDER");
    expect(await toolResults(owner, id)).toMatchObject([
      { state: "failed", content: expect.stringContaining("isolation") },
    ]);
  });

  test("an interrupt withdraws the card, keeps the turn's usage, and leaves the conversation whole", async () => {
    const id = await startClaude(owner, profileId, "TIDY");
    await openRequests(owner, id);
    await owner.post(`/v1/sessions/${id}/interrupt`, { target_turn_id: "1" });
    expect(await turnEnded(owner, id)).toMatchObject({ status: "interrupted", usage });
    expect(existsSync(join(workspaceOf(ws.server, id), "README.md"))).toBe(true);

    await owner.post(`/v1/sessions/${id}/messages`, { message: "RECALL" });
    expect(await turnEnded(owner, id, 2)).toMatchObject({ result: { result: "Remembers: true" }, usage });
  });

  test("the model is offered no tool that goes around the gate", () => {
    const offered = new Set(model.requests.flatMap(({ tools = [] }) => tools.map(({ name }) => name)));
    expect([...offered].filter((name) => !/^mcp__(countersign|github)__/.test(name))).toEqual(["Agent"]);
    expect(offered).toContain("mcp__github__push");
    expect(offered).not.toContain("mcp__countersign__WebFetch");
  });

  test("an error of the API fails the turn, with the cause", async () => {
    const turn = await turnEnded(owner, await startClaude(owner, profileId, "REFUSE"));
    expect(turn).toMatchObject({
      status: "failed",
      result: { result: expect.stringContaining("The mock answered 400") },
    });
  });
});
