// The workspace of the run: its owner, an engineer on call, a limit, an escalation, and a retention of one day.
const { randomUUID } = require("node:crypto");

const ESCALATE_MS = 1000;

function rulesFile(limit) {
  const about = (plan) => ({ id: plan, tools: ["Bash"], when: `input.command.contains("-${plan}")` });
  const rules = [
    { ...about("limited"), limit: { calls: limit, per: "1d" }, then: "deny" },
    {
      ...about("escalate"),
      then: "ask",
      approvers: [{ team: "Asleep" }],
      escalate: { after: `${ESCALATE_MS / 1000}s`, team: "On call" },
    },
  ];
  return JSON.stringify({ version: 1, rules });
}

/** Sends requests as a browser does, with the cookie that it was last given. */
function browser(url) {
  const headers = { "content-type": "application/json", "x-requested-with": "crash" };
  async function send(path, body, method = "POST") {
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    for (const cookie of response.headers.getSetCookie()) headers.cookie = cookie.split(";")[0];
    return response.json();
  }
  const key = async (scope) =>
    (await send("/v1/api-keys", { kind: "personal", scopes: ["sessions:read", scope] })).secret;
  return { send, key };
}

/** Gives the keys of the agents, of the owner as an approver, and of the engineer on call. */
async function setUpWorkspace(url, bootstrap_token, limit) {
  const password = randomUUID();
  const [email, colleague] = ["owner@crash.example", "on-call@crash.example"];
  const names = { workspace_name: "Crash", workspace_slug: "crash", display_name: "Owner" };
  const [owner, onCall] = [browser(url), browser(url)];
  const { workspace } = await owner.send("/v1/auth/bootstrap", {
    bootstrap_token,
    email,
    password,
    ...names,
  });
  await owner.send("/v1/auth/login", { email, password });
  const { invite_token: token } = await owner.send("/v1/invites", { email: colleague, role: "member" });
  await onCall.send("/v1/invites/accept", { token, password });
  const { user_id } = await onCall.send("/v1/auth/login", { email: colleague, password });

  await owner.send("/v1/teams", { name: "Asleep" });
  const { team } = await owner.send("/v1/teams", { name: "On call" });
  await owner.send(`/v1/teams/${team.id}/members`, { user_id });
  const settings = `/v1/workspaces/${workspace.id}`;
  await owner.send(`${settings}/rules`, { source: rulesFile(limit), expected_revision: 0 }, "PUT");
  await owner.send(`${settings}/data-policy`, { retention_days: 1 }, "PATCH");
  return {
    token: await owner.key("sessions:write"),
    approverToken: await owner.key("sessions:approve"),
    onCallToken: await onCall.key("sessions:approve"),
  };
}

const IS_AGED = "calls.finished_at < now() - interval '1 day'";

/** Makes the ended calls of attached sessions two days old, so that retention works beside the gate and the kills. */
function ageCalls(cluster) {
  return cluster.query(`
    WITH free AS (
      SELECT id FROM sessions WHERE kind = 'attached' AND updated_at > now() - interval '1 minute' FOR UPDATE SKIP LOCKED
    ), aged AS (
      UPDATE calls SET finished_at = finished_at - interval '2 days'
      WHERE session_id IN (SELECT id FROM free) AND state IN ('executed', 'denied') AND NOT ${IS_AGED} RETURNING session_id
    )
    UPDATE sessions SET texts_since = now() - interval '2 days' WHERE id IN (SELECT session_id FROM aged)`);
}

module.exports = { ageCalls, ESCALATE_MS, IS_AGED, setUpWorkspace };
