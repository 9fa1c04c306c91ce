import type { Rules } from "../../../policy";
import type { CallContext, Origin, Usage } from "../../../policy/team-rules";
import { sql } from "../../../store";
import type { Session } from "../../sessions";

/** What team rules saw of a call's surroundings, kept with or without rules, so that any can be replayed on it. */
export interface RuleFacts {
  revision: number;
  /** How many of the session's `startedTools` had started. */
  tools: number;
  person: CallContext["person"];
  origins: Origin[];
  /** What each limit that the call met held before it. */
  usage?: Usage;
}

/** The `person` of a row of `users`. It is empty where an outer join found none. */
export const personFacts = sql`json_build_object('email', coalesce(users.email, ''), 'teams', ARRAY(
  SELECT name FROM team_members JOIN teams ON teams.id = team_id WHERE user_id = users.id ORDER BY name))`;

export type SessionFacts = Pick<Session, "id" | "kind" | "profileId" | "startedTools">;

export function contextOf(
  session: SessionFacts,
  agent: string,
  rules: Rules,
  facts: RuleFacts,
  now: Date,
): CallContext {
  return {
    operation: rules.declared?.operation ?? "",
    session: {
      tools: session.startedTools.slice(0, facts.tools),
      agent,
      profile: session.profileId,
      hosted: session.kind !== "attached",
      confined: rules.confined ?? false,
    },
    person: facts.person,
    now: now.toISOString(),
    origins: facts.origins,
    branch: targetBranch(session.id),
  };
}

/** The only branch that the platform pushes for a session. */
export function targetBranch(sessionId: string): string {
  return `agent/${sessionId}`;
}
