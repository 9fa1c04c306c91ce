import { Api } from "./api";
import { eventually } from "./eventually";

/** An attached session, as its agent uses it. Calls are made by the attempt "one" unless they say otherwise. */
export async function attach(api, body = {}) {
  const { session_id: sessionId, gate_token } = await api.post("/v1/attached-sessions", body);
  const gate = Api.bearer(api.url, gate_token);
  const call = (call_id, tool, input, more = {}) =>
    gate.post("/gate/calls", { call_id, attempt: "one", tool, input, ...more });
  return {
    sessionId,
    api: gate,
    call,
    /** A call that asks. */
    risky: (id = "risky", more = {}) => call(id, "Bash", { command: "rm -rf build" }, more),
    /** A call that is allowed at once. */
    harmless: (id = "harmless", more = {}) => call(id, "Bash", { command: "echo hello" }, more),
    report: (id, more = {}) =>
      gate.post(`/gate/calls/${id}/result`, { attempt: "one", is_error: false, content: "done", ...more }),
    cancel: (id) => gate.post(`/gate/calls/${id}/cancel`),
    end: () => gate.post("/gate/end"),
  };
}

export function script(steps, more = {}) {
  return `GATE-SPEC ${JSON.stringify({ id: "s", steps, final: "done", ...more })}`;
}

export function bash(command) {
  return { tool: "Bash", input: { command } };
}

/** Starts a hosted session whose agent plays these steps, and gives its id. */
export async function startScript(api, steps, more = {}) {
  const basis =
    more.agent_release_id || more.profile_id
      ? {}
      : { profile_id: "claude-coding-local", repository_id: "sample-app" };
  return (await api.post("/v1/sessions", { message: script(steps), ...basis, ...more })).session_id;
}

export function openRequests(api, sessionId, count = 1) {
  return eventually(async () => {
    const { items } = await api.get(`/v1/sessions/${sessionId}/pending-requests`);
    expect(items).toHaveLength(count);
    return items;
  });
}

export function allow(api, sessionId, request_id, more = {}) {
  return api.post(`/v1/sessions/${sessionId}/answers`, {
    request_id,
    kind: "permission",
    action: "allow",
    ...more,
  });
}

export function deny(api, sessionId, request_id, reason?) {
  return allow(api, sessionId, request_id, { action: "deny", reason });
}

export function turnEnded(api, sessionId, turnId = 1) {
  return eventually(async () => {
    const turn = await api.get(`/v1/sessions/${sessionId}/turns/${turnId}`);
    expect(turn.ended_at).not.toBeNull();
    return turn;
  }, 60_000);
}

/** Waits for the turn to end, and gives the data of its `tool_result` events. */
export async function toolResults(api, sessionId, turnId = 1) {
  await turnEnded(api, sessionId, turnId);
  const events = await api.events(sessionId);
  await events.next(({ event, turn_id }) => event === "result" && turn_id === String(turnId));
  events.close();
  return events.items
    .filter(({ event, turn_id }) => event === "tool_result" && turn_id === String(turnId))
    .map(({ data }) => data);
}

/** Pauses, resumes, closes or terminates at the session's current revision. */
export async function control(api, sessionId, verb) {
  const { revision } = await api.get(`/v1/sessions/${sessionId}`);
  return api.post(`/v1/sessions/${sessionId}/${verb}`, { expected_revision: revision });
}
