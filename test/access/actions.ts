// Each action of the matrix, by both APIs. One gives "yes", 403 or 404, or else the refusal as it came.
import { firstRefusal } from "./support";

const CELLS = { "FORBIDDEN role": 403, "403 FORBIDDEN role": 403, NOT_FOUND: 404, "404 NOT_FOUND": 404 };

function action([method, path, body = undefined], operation) {
  return {
    async v1(api) {
      const refusal = await api.refusal(method, `/v1${path}`, body);
      return /^2\d\d$/.test(refusal) ? "yes" : (CELLS[refusal] ?? refusal);
    },
    async graphql(api) {
      const refusal = firstRefusal(await api.sendGraphql(operation));
      return refusal ? (CELLS[refusal] ?? refusal) : "yes";
    },
  };
}

/** A list refuses nothing. What it leaves out is the cell's 403 or 404. */
function listing(path, query, cellOf) {
  return {
    v1: async (api) => cellOf(await api.get(`/v1${path}`)),
    graphql: async (api) => cellOf(await api.graphql(query).then(({ list, counts }) => list ?? { counts })),
  };
}

const change = (name, input) => `mutation { ${name}(input: { ${input} }) { __typename } }`;

/** Changes leave the agent as it is, so that everyone can make them at once. */
export function agentActions({ id, slug, releaseId, versionId, receiptId, keyId, adminId, sessionId }) {
  const path = `/agents/${id}`;
  const read = (part, fields) =>
    action(["GET", path + part], `{ agent(id: "${id}") { settings { ${fields} { __typename } } } }`);
  const write = (method, part, body, name, input = "") =>
    action([method, path + part, body], change(name, `agentId: "${id}" ${input}`));
  const listed = ({ items }) => (items.length === 1 ? "yes" : 404);
  const newKey = { kind: "agent", agent_id: id, scopes: ["sessions:read"] };
  const github = { expected_revision: 1, settings: { repositories: [], push_approval: true } };
  // prettier-ignore
  return {
    information: {
      list: listing(`/agents?ids=${id}`, `{ list: agents(ids: ["${id}"]) { items: nodes { id } } }`, listed),
      search: listing(`/agents?q=${slug}`, `{ list: agents(q: "${slug}") { items: nodes { id } } }`, listed),
      count: listing("/agents/counts", "{ counts: agentCounts { active } }", ({ counts }) => (counts.active === 1 ? "yes" : 404)),
    },
    readSettings: {
      card: action(["GET", path], `{ agentSettings(agentId: "${id}") { versions { id } releases { id } } }`),
      administrators: read("/admins", "administrators"),
      bindings: read("/credential-bindings", "credentialBindings"),
      github: read("/github", "github"),
      slack: read("/slack/app/settings", "slack"),
      receipt: action(["GET", `/receipts/${receiptId}`], `{ receipt(id: "${receiptId}") { id } }`),
      summary: listing(`/agents?ids=${id}&include=summary`, `{ list: agents(ids: ["${id}"]) { items: nodes { summary { releaseLabel } } } }`,
        ({ items: [agent] }) => (!agent ? 404 : agent.summary ? "yes" : 403)),
    },
    changeSettings: {
      rename: write("PATCH", "", { name: slug }, "updateAgent", `name: "${slug}"`),
      release: write("POST", "/releases", { version_id: versionId, runtime_profile_id: "general" }, "createRelease", `versionId: "${versionId}" runtimeProfileId: "general"`),
      activate: write("POST", "/activate", { release_id: releaseId, expected_revision: 0 }, "activateRelease", `releaseId: "${releaseId}" expectedRevision: 0`),
      assign: write("POST", "/admins", { user_id: adminId }, "addAgentAdministrator", `userId: "${adminId}"`),
      bind: write("POST", "/credential-bindings", { credential_ref: "crm" }, "bindCredential", `credentialRef: "crm"`),
      github: write("PUT", "/github/settings", github, "setGitHubSettings", "expectedRevision: 1 settings: { repositories: [] pushApproval: true }"),
      githubSwitch: write("PUT", "/github/enabled", { enabled: true }, "setGitHubEnabled", "enabled: true"),
      slack: write("PUT", "/slack/app/settings", { mention_only: true }, "setSlackSettings", "mentionOnly: true"),
      resume: write("POST", "/resume", {}, "resumeAgent"),
      issueKey: action(["POST", "/api-keys", newKey], change("createApiKey", `kind: AGENT agentId: "${id}" scopes: [SESSIONS_READ]`)),
      revokeKey: action(["DELETE", `/api-keys/${keyId}`], change("revokeApiKey", `keyId: "${keyId}"`)),
    },
    startSession: {
      hosted: action(["POST", "/sessions", { message: "hi", agent_release_id: releaseId }], change("createSession", `message: "hi" agentReleaseId: "${releaseId}"`)),
      attached: action(["POST", "/attached-sessions", { agent_id: id }], change("attachSession", `agentId: "${id}"`)),
      bySlug: action(["POST", "/attached-sessions", { agent_slug: slug }], change("attachSession", `agentSlug: "${slug}"`)),
      message: action(["POST", `/sessions/${sessionId}/messages`, { message: "hi" }], change("sendMessage", `sessionId: "${sessionId}" message: "hi"`)),
    },
  };
}

/** The changes that use an agent up, in an order in which one person can make them all. */
export function finalChanges({ id, bindingId, adminId, teamId }) {
  const write = (method, part, body, name, input = "") =>
    action([method, `/agents/${id}${part}`, body], change(name, `agentId: "${id}" ${input}`));
  // prettier-ignore
  return {
    unbind: write("DELETE", `/credential-bindings/${bindingId}`, undefined, "unbindCredential", `bindingId: "${bindingId}"`),
    unassign: write("DELETE", `/admins/users/${adminId}`, undefined, "removeAgentAdministrator", `userId: "${adminId}"`),
    move: write("PUT", "/managing-team", { team_id: teamId }, "setResponsibleTeam", `teamId: "${teamId}"`),
    archive: write("DELETE", "", undefined, "archiveAgent"),
  };
}

export function sessionActions({ id, requestId, receiptId }) {
  const path = `/sessions/${id}`;
  const read = (part, fields) => action(["GET", path + part], `{ session(id: "${id}") { ${fields} } }`);
  const denial = { request_id: requestId, kind: "permission", action: "deny" };
  // prettier-ignore
  return {
    see: {
      detail: read("", "title"),
      share: read("/share", "share { scope }"),
      usage: read("/usage", "usage { costUsd }"),
      requests: action(["GET", `${path}/pending-requests`], `{ request(id: "${requestId}") { summary } }`),
      turns: action(["GET", `${path}/turns`], `{ turns(sessionId: "${id}") { totalCount } }`),
      receipt: action(["GET", `/receipts/${receiptId}`], `{ receipt(id: "${receiptId}") { id } }`),
    },
    share: { keep: action(["POST", `${path}/share`, { scope: "workspace" }], change("shareSession", `sessionId: "${id}" scope: WORKSPACE`)) },
    answer: { deny: action(["POST", `${path}/answers`, denial], change("answerRequest", `requestId: "${requestId}" decision: DENY`)) },
    control: { close: action(["POST", `${path}/close`, { expected_revision: 0 }], change("closeSession", `sessionId: "${id}" expectedRevision: 0`)) },
  };
}
