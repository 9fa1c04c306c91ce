import { buildSubgraph, type Subgraph, type SubgraphName } from "../schema/subgraph";
import type { Settings } from "../schema/settings";
import { accessControl } from "../subgraphs/access-control";
import { agents } from "../subgraphs/agents";
import { approvals } from "../subgraphs/approvals";
import { sessions } from "../subgraphs/sessions";

export const SUBGRAPHS = [accessControl, agents, sessions, approvals];

export function buildSubgraphs(): Subgraph[] {
  return SUBGRAPHS.map(buildSubgraph);
}

/** Where the subgraph runs apart, or undefined when it runs in the gateway's process. */
export function remoteUrl(name: SubgraphName, settings: Settings): string | undefined {
  const urls: Record<SubgraphName, string | undefined> = {
    "access-control": settings.ACCESS_CONTROL_URL,
    agents: settings.AGENTS_URL,
    sessions: settings.SESSIONS_URL,
    approvals: settings.APPROVALS_URL,
  };
  return urls[name];
}
