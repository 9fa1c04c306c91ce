import type { InspectedCall } from "./call";
import { decision, decisionOn } from "./decision";
import { type EffectKind, gravestOf } from "./effects";
import { PUSH_KINDS } from "./push";
import type { Decision, Rules } from "./types";
import { isRepositoryTool, parseMcpTool } from "./tools";
import { quoted } from "./visible";

interface FixedRule {
  id: string;
  /** What the mode never does, to end a sentence. */
  never: string;
  kinds: readonly EffectKind[];
  /** The tools of a GitHub MCP server that do the same. */
  githubTools?: RegExp;
  /** Set when a sandbox makes the effect harmless. */
  exceptInSandbox?: true;
}

const FIXED_RULES: FixedRule[] = [
  { id: "auto_secret", never: "reads or sends a secret", kinds: ["secret_read", "credentials"] },
  {
    id: "auto_push",
    never: "forces a push, deletes a branch or pushes to the default branch",
    kinds: ["forced_push", "deleting_push", "default_branch_push"],
  },
  // Only the platform's own tool pushes to a branch that the platform made, so this takes every other push.
  {
    id: "auto_push",
    never: "pushes but through the platform, to the session's own branch",
    kinds: PUSH_KINDS,
    githubTools: /^(push_files|create_or_update_file|delete_file)$/,
    exceptInSandbox: true,
  },
  {
    id: "auto_pull_request_verdict",
    never: "merges, approves or reviews a pull request",
    kinds: ["pull_request_verdict"],
    githubTools: /^merge_pull_request$|^(?!get_|list_).*pull_request_review|pending_review/,
  },
  {
    id: "auto_other_pull_request",
    never: "touches a pull request that the session is not known to have opened",
    kinds: ["pull_request_change"],
    githubTools: /^(update|comment)_pull_request/,
  },
  {
    id: "auto_repository_admin",
    never: "changes a repository's settings, protection, webhooks, keys, secrets or branches",
    kinds: ["repository_admin"],
    githubTools: /^(delete|update)_(repository|branch)/,
  },
];

/** The denials of `auto` mode, which no classifier, card or remembered approval can lift. */
export function fixedRuleOfAuto({ tool, effects }: InspectedCall, rules: Rules): Decision | null {
  if (rules.mode !== "auto" || isRepositoryTool(tool, rules.tools)) return null;
  const mcp = parseMcpTool(tool);
  const githubTool = mcp && /github/i.test(mcp.server) ? mcp.name : null;
  for (const { id, never, kinds, githubTools, exceptInSandbox } of FIXED_RULES) {
    const because = `Auto mode never ${never}.`;
    if (githubTool !== null && githubTools?.test(githubTool)) {
      return decision("deny", id, `${quoted(tool)} is refused. ${because}`);
    }
    const found = exceptInSandbox && rules.sandboxed ? null : gravestOf(effects, kinds);
    if (found) return decisionOn(found, "deny", id, because);
  }
  return null;
}
