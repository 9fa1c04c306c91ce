import { buildSubgraph, type Subgraph, type SubgraphName } from "../schema/subgraph";
import type { Settings } from "../settings";
import { accessControl } from "../subgraphs/access-control";
import { agents } from "../subgraphs/agents";
import { approvals } from "../subgraphs/approvals";
import { sessions } from "../subgraphs/sessions";

export const SUBGRAPHS = [accessControl, agents, sessions, approvals];

const URL_SETTINGS = {
  "access-control": "ACCESS_CONTROL_URL",
  agents: "AGENTS_URL",
  sessions: "SESSIONS_URL",
  approvals: "APPROVALS_URL",
} as const;

export function buildSubgraphs(): Subgraph[] {
  return SUBGRAPHS.map(buildSubgraph);
}

/** The same settings for a process that runs every subgraph itself. */
export function inOneProcess(settings: Settings): Settings {
  return { ...settings, ...Object.fromEntries(Object.values(URL_SETTINGS).map((name) => [name, undefined])) };
}

/** Where the subgraph runs apart, or undefined when it runs in the gateway's process. */
export function remoteUrl(name: SubgraphName, settings: Settings): string | undefined {
  return settings[URL_SETTINGS[name]];
}
