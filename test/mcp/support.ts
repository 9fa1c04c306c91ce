import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { attachedUser } from "../client/support/user";
import { addAgent, addTeam, atEnd, cardWith } from "../support";
import { addSecret } from "../worker/workspace";

export const TOKEN = "upstream-token-58d1";
export const ATTACHING = ["sessions:read", "sessions:write"];
export const createTask = { name: "create_task", arguments: { title: "Renew" } };
export const listTasks = { name: "list_tasks", arguments: {} };
export const textOf = (result) => result.content[0].text;
export const said = (text) => ({ content: [{ type: "text", text }] });

/** A workspace that has registered this upstream as `tracker`, and an agent that binds its credential. */
export async function withTracker(upstream, server?) {
  const user = await attachedUser(server);
  const { owner, workspace: ws } = user;
  const credential_ref = addSecret(ws.server, TOKEN);
  await owner.put("/v1/mcp-servers/tracker", { url: upstream.url, credential_ref });
  await owner.put("/v1/tools/mcp__tracker__list_tasks", { operation: "read" });
  const teamId = (await addTeam(ws)).id;
  const newAgent = (capabilities = {}) =>
    addAgent(owner, { teamId, card: cardWith({ credential_refs: [credential_ref], ...capabilities }) });
  const keyOf = ({ id }) => owner.key(ATTACHING, { kind: "agent", agent_id: id });
  const agent = await newAgent();
  const { secret: agentKey, keyId } = await keyOf(agent);

  async function connect({
    query = "",
    key = agentKey,
    url = user.url,
    mode = "legacy",
    fetch = undefined,
  } = {}) {
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    const requestInit = { headers: { authorization: `Bearer ${key}` } };
    await client.connect(
      new StreamableHTTPClientTransport(new URL(`/mcp/tracker${query}`, url), { requestInit, fetch }),
    );
    atEnd(() => client.close());
    return client;
  }

  /** Sends what the official client would not. */
  async function post(
    body,
    { path = "/mcp/tracker", key = agentKey, url = user.url, headers = {}, signal = undefined } = {},
  ) {
    const response = await fetch(url + path, {
      method: "POST",
      signal,
      headers: { authorization: `Bearer ${key}`, accept: "application/json", ...headers },
      body: typeof body === "string" ? body : JSON.stringify({ jsonrpc: "2.0", id: 1, ...body }),
    });
    return { status: response.status, headers: response.headers, ...(await response.json()) };
  }

  const call = async (params, options?) => (await post({ method: "tools/call", params }, options)).result;

  async function unbind() {
    const path = `/v1/agents/${agent.id}/credential-bindings`;
    await owner.delete(`${path}/${(await owner.get(path)).items[0].id}`);
  }
  return { ...user, agent, agentKey, keyId, newAgent, keyOf, connect, post, call, unbind };
}
