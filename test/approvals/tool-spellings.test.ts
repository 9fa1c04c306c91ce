import { addAgent, addTeam, attach, cardWith, newWorkspace, openRequests } from "../support";

const [DOTTED, REPLACED] = ["mcp__pay__payments.refund", "mcp__pay__payments_refund"];

async function approvalsNeeded(owner, tool) {
  const gate = await attach(owner);
  if ((await gate.call("call", tool, {})).run) return 0;
  return (await openRequests(owner, gate.sessionId))[0].approvals_needed;
}

test.each([
  [DOTTED, REPLACED],
  [REPLACED, DOTTED],
  ["mcp__pay.eu__refund/all-now", "mcp__pay_eu__refund_all-now"],
  ["mcp__pay.eu__refund/all-now", "mcp__pay_eu__refund_all_now"],
  ["mcp__pay__rückgabe💸", "mcp__pay__r_ckgabe__"],
])("the two approvals declared for %s are needed by %s", async (declared, called) => {
  const { owner } = await newWorkspace();
  await owner.put(`/v1/tools/${encodeURIComponent(declared)}`, { operation: "update", approvals: 2 });
  expect(await approvalsNeeded(owner, called)).toBe(2);
});

test("a declared read covers a client's spelling of it, until a stricter declaration collides", async () => {
  const { owner } = await newWorkspace();
  await owner.put(`/v1/tools/${DOTTED}`, { operation: "read" });
  expect(await approvalsNeeded(owner, REPLACED)).toBe(0);
  expect(await approvalsNeeded(owner, "mcp__pay__payments:refund")).toBe(1);
  await owner.put("/v1/tools/mcp__pay__payments:refund", { operation: "delete", approvals: 3 });
  expect(await approvalsNeeded(owner, REPLACED)).toBe(3);
  expect(await approvalsNeeded(owner, DOTTED)).toBe(0);
});

test.each([
  ["denied", { forbidden: [DOTTED] }, REPLACED],
  ["denied", { forbidden: [REPLACED] }, DOTTED],
  ["denied", { tool_policy: { per_tool: { [DOTTED]: "deny", [REPLACED]: "allow" } } }, REPLACED],
  ["pending", { tool_policy: { default: { mcp: "allow" }, per_tool: { [DOTTED]: "ask" } } }, REPLACED],
  ["pending", { tool_policy: { per_tool: { [REPLACED]: "allow" } } }, DOTTED],
  ["started", { tools: [DOTTED], tool_policy: { per_tool: { [DOTTED]: "allow" } } }, REPLACED],
])("a call is %s under the agent card %j, spelled %s", async (state, capabilities, called) => {
  const workspace = await newWorkspace();
  const teamId = (await addTeam(workspace)).id;
  const { slug } = await addAgent(workspace.owner, { teamId, card: cardWith(capabilities) });
  const gate = await attach(workspace.owner, { agent_slug: slug });
  expect((await gate.call("call", called, {})).state).toBe(state);
});
