import { addAgent, addPerson, addTeam, allow, attach, cardWith, newWorkspace } from "../support";
import { share } from "./support";

async function addSession(insider, agent, title) {
  const gate = await attach(insider, { agent_id: agent.id, title });
  const invoice = () => gate.call("write", "send_invoice", { to: title });
  await allow(insider, gate.sessionId, (await invoice()).request_id, { remember: true });
  await invoice();
  await gate.report("write", { content: title });
  const { request_id } = await gate.call("open", "Bash", { command: `rm -rf ${title}` });
  return { id: gate.sessionId, requestId: request_id };
}

/**
 * An agent whose information and settings carry markers, with three sessions of an insider's: one shared
 * with an outsider, one `unshared` (and so seen inside the agent) and one `secret`. The stranger owns
 * another workspace.
 */
export async function markedWorkspace() {
  const [ws, { owner: stranger }] = await Promise.all([newWorkspace(), newWorkspace()]);
  const [insider, outsider] = await Promise.all([addPerson(ws), addPerson(ws)]);
  const team = await addTeam(ws, { members: [insider] });
  await ws.owner.put("/v1/tools/send_invoice", { operation: "create", summary_template: "Invoice {to}" });
  const card = cardWith({ credential_refs: ["settings-marker"] });
  const agent = await addAgent(insider, { teamId: team.id, card, profileId: "attached" });
  const path = `/v1/agents/${agent.id}`;
  agent.receiptId = (await insider.patch(path, { description: "information-marker" })).receipt_id;
  agent.key = await insider.key(["sessions:read", "sessions:write"], {
    kind: "agent",
    agent_id: agent.id,
    name: "settings-marker",
  });
  const [binding] = (await insider.get(`${path}/credential-bindings`)).items;

  const unshared = await addSession(insider, agent, "unshared-marker");
  const shared = await addSession(insider, agent, "shared");
  const secret = await addSession(insider, agent, "private-marker");
  await share(insider, shared.id, "people", { user_ids: [outsider.userId] });
  secret.receiptId = (await share(insider, secret.id, "private")).receipt_id;
  return { ws, insider, outsider, stranger, team, agent, binding, shared, unshared, secret };
}
