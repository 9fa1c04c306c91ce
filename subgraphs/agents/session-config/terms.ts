import { DEFAULT_TOOL_POLICY, type Rules, type ToolGrant } from "../../../policy";
import { type Card, effectiveTools, serversOf } from "../cards/card";
import { type GitHubSettings, pushRulesOf } from "../github/settings";
import type { AttachedSettings } from "../profiles/attached-settings";
import type { ProfileVersion } from "../profiles/profile";

/** What a session may do. It copies this when it is made, and keeps it for life. */
export interface SessionTerms extends Pick<Rules, "tools" | "toolPolicy" | "push" | "house"> {
  /** The credentials that its card names, which were bound when it began. */
  credentialRefs: string[];
  /** The repositories that it may attach, for reading. */
  attachableRepositoryIds: string[];
  /** Only an attached session has these, and an old one has none. */
  attached?: AttachedSettings;
}

/** What exists where the session runs, before a card narrows it. */
type Reach = Pick<ToolGrant, "reachableServers" | "repositoryTools"> & { attachableRepositoryIds?: string[] };

/** Pure, so that it serves a card or profile that has not been saved. A session with no release has no card. */
export function termsOf(
  profile: Pick<ProfileVersion, "tools" | "houseCommands">,
  card: Card | null,
  github: GitHubSettings | null,
  { reachableServers, repositoryTools, attachableRepositoryIds = [] }: Reach,
): SessionTerms {
  const left = card ? effectiveTools(card, profile.tools) : profile.tools;
  return {
    tools: {
      builtin: profile.tools.filter((tool) => left.includes(tool)),
      named: card?.capabilities.tools ?? null,
      servers: card && serversOf(card),
      forbidden: card?.capabilities.forbidden ?? [],
      reachableServers,
      repositoryTools,
    },
    toolPolicy: card?.capabilities.toolPolicy ?? DEFAULT_TOOL_POLICY,
    push: pushRulesOf(github),
    house: profile.houseCommands,
    credentialRefs: card?.capabilities.credentialRefs ?? [],
    attachableRepositoryIds,
  };
}
