import type { Credentials } from "./credentials";
import { badAnswer, CountersignError, isUnauthorized, messageOf, requestJson } from "./http";

/** Whose rules a session follows. With neither, it has the `attached` profile. */
export interface Target {
  /** An agent's slug. */
  agent?: string;
  /** A profile's id. */
  profile?: string;
}

export const CONFINED_PROFILE = "attached-confined";
export const WATCH_PROFILE = "attached-watch";

export interface Attachment extends Credentials, Target {
  /** Attaching again with the same id finds the same session, while it is open. */
  externalId: string;
  title?: string;
  /** What the agent was first asked, which makes a better title. */
  prompt?: string;
  /** The session that this one follows. The server refuses if a person ended it. */
  replaces?: string;
  /** The coding agent whose hook this is. */
  program?: { name: string; version?: string };
  timeoutMs?: number;
}

export function checkTarget({ agent, profile }: Target): void {
  if (agent !== undefined && profile !== undefined) throw new Error("Give an agent or a profile, not both.");
  if (agent === "" || profile === "") throw new Error("The agent or profile must not be empty.");
}

export function targetFlags({ agent, profile }: Target): string[] {
  return agent ? ["--agent", agent] : profile ? ["--profile", profile] : [];
}

export function describeTarget({ agent, profile }: Target): string {
  return agent ? `agent ${agent}` : `profile ${profile ?? "attached"}`;
}

export interface Attached {
  sessionId: string;
  token: string;
  /** Whether its profile confines commands. */
  confines: boolean;
  /** Whether its profile only watches. */
  watches: boolean;
}

export async function attach(attachment: Attachment): Promise<Attached> {
  checkTarget(attachment);
  const { url, key, timeoutMs, agent, profile, title, prompt, program, externalId } = attachment;
  const endpoint = { url, token: key, timeoutMs };
  const session = {
    agent_slug: agent,
    profile_id: profile,
    title,
    prompt,
    external_id: externalId,
    replaces_session_id: attachment.replaces,
    program: program?.name,
    program_version: program?.version || undefined,
  };
  const { body } = await requestJson(endpoint, "/v1/attached-sessions", session).catch((error: unknown) => {
    if (!(error instanceof CountersignError) || !error.status || error.code === "BAD_ANSWER") throw error;
    const fix = isUnauthorized(error) ? " Run `countersign login` for a new key." : "";
    const message = `Cannot start a session with ${describeTarget(attachment)}. ${messageOf(error)}${fix}`;
    throw new CountersignError(message, error.code, error.status);
  });
  if (typeof body.session_id !== "string" || typeof body.gate_token !== "string") {
    throw badAnswer(endpoint, "the new session has no token");
  }
  return {
    sessionId: body.session_id,
    token: body.gate_token,
    confines: body.confines === true,
    watches: body.watches === true,
  };
}
