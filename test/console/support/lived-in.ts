import { addWorkspaceProfile } from "../../agents/support";
import { addAgent, addPerson, addTeam, allow, attach, cardWith, deny, newEmail } from "../../support";
import { putRules } from "../../team-rules/support";
import { propose } from "./cards";

export const TASK_TOOLS = [
  { name: "list_tasks", description: "Lists the open tasks", annotations: { readOnlyHint: true } },
  { name: "create_task", description: "Adds a task to a project" },
  { name: "delete_task", description: "Deletes a task for good", annotations: { destructiveHint: true } },
];

/** Puts something on every screen of a workspace, and gives the address of each. */
export async function liveIn(ws) {
  const { owner } = ws;
  const member = await addPerson(ws);
  const team = await addTeam(ws, { name: "Platform", members: [member], leads: [owner] });
  const [agent, profile] = await Promise.all([
    addAgent(owner, {
      teamId: team.id,
      name: "Release bot",
      profileId: "attached",
      card: cardWith({ forbidden: ["WebFetch"], credential_refs: ["tasks-token"] }),
    }),
    addWorkspaceProfile(owner, { name: "backend" }),
    owner.post("/v1/invites", { email: newEmail(), role: "admin" }),
    owner.key(["sessions:read"], { name: "Laptop" }),
    owner.put("/v1/tools/mcp__tasks__create_task", {
      operation: "create",
      summary_template: "Create task {title}",
      link_path: "/url",
    }),
  ]);

  const gate = await attach(owner, { title: "Ship the checkout fix", agent_id: agent.id });
  await gate.api.post("/gate/tools", { server: "tasks", tools: TASK_TOOLS });
  await gate.harmless();
  await gate.report("harmless");
  const createTask = () => gate.call("task", "mcp__tasks__create_task", { title: "Write the notes" });
  await allow(owner, gate.sessionId, (await createTask()).request_id);
  await createTask();
  await gate.report("task", { content: JSON.stringify({ url: "https://tasks.example/7" }) });
  await deny(owner, gate.sessionId, (await gate.risky()).request_id, "We still need it");
  const { request_id } = await propose(gate, "go test");

  await putRules(ws, [{ id: "no-curl", tools: ["Bash"], when: 'command.program == "curl"', then: "deny" }]);

  const below = (base, parts) => [base, ...parts.map((part) => `${base}/${part}`)];
  return [
    ...["/inbox", `/requests/${request_id}`, "/members", "/account", "/keys", "/usage", "/audit", "/notices"],
    ...below("/sessions", ["new", gate.sessionId]),
    ...below("/teams", [team.id]),
    "/agents",
    ...below(`/agents/${agent.id}`, ["card", "releases", "access", "credentials", "github", "questions"]),
    ...below("/settings", ["agent-access", "repositories", "mcp-servers", "tools", "questions"]),
    ...["credentials", "data", "oversight", "single-sign-on", "slack"].map((tab) => `/settings/${tab}`),
    "/device",
    "/search",
    ...below("/rules", ["counts", "revisions"]),
    ...below("/settings/profiles", [profile.id, `${profile.id}/edit`]),
    "/settings/new-operator-profile",
  ];
}
