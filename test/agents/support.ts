import { randomUUID } from "node:crypto";
import { attach } from "../support";

export const MODEL = "claude-sonnet-5";

const newName = () => `p-${randomUUID().slice(0, 8)}`;

export function workspaceProfile(differences = {}) {
  const profile = { name: newName(), base_profile_id: "claude-coding-local", model: MODEL, models: [MODEL] };
  return { ...profile, permission_mode: "default", tools: ["Read", "Bash"], ...differences };
}

export function operatorProfile(differences = {}) {
  const { base_profile_id, ...profile } = workspaceProfile();
  const runtime = { connection_id: "fake-messages", runtime_kind: "scripted", runtime_version: "1" };
  return { ...profile, ...runtime, repository_ids: [], ...differences };
}

export async function addOperatorProfile(api, differences?) {
  return (await api.post("/v1/installation-profiles", operatorProfile(differences))).profile;
}

export async function addWorkspaceProfile(api, differences?) {
  return (await api.post("/v1/workspace-profiles", workspaceProfile(differences))).profile;
}

/** The status of a refused request, beside its error. */
export async function errorOf(api, method, path, body?) {
  const answer = await api.send(method, path, body);
  return { status: answer.status, ...answer.body.error };
}

/** Attaches a session, and gives a function that says what the gate makes of a call in it. */
export async function judgeIn(api, session) {
  const gate = await attach(api, session);
  return async (tool, input = {}) => {
    const { state } = await gate.call(randomUUID(), tool, input);
    return { started: "allow", pending: "ask", denied: "deny" }[state];
  };
}

export function startSession(api, basis) {
  return api.post("/v1/sessions", { message: "Hello", ...basis });
}

export function sessionRefusal(api, basis) {
  return api.refusal("POST", "/v1/sessions", { message: "Hello", ...basis });
}
