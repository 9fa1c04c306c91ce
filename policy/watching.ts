import { decision } from "./decision";
import type { Decision, Rules } from "./types";

/** In a watching session, a question of the built-in rules is only noted. Denials are left as they are. */
export function whenWatching(decided: Decision, { watching }: Rules): Decision {
  if (!watching || decided.verdict === "allow" || decided.verdict === "deny") return decided;
  const reason = `${decided.reason} The session only watches, so it was left to the agent's own prompts.`;
  return { ...decision("allow", decided.rule, reason), wouldAsk: true };
}
