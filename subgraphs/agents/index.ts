import type { SubgraphDefinition } from "../../schema";
import { Agent, loadAgent } from "./agents/agent";
import { ProfileResolver } from "./profiles/resolver";

export { loadAgent } from "./agents/agent";
export { assertRunnable, basisFor, type SessionBasis, type SessionTerms } from "./basis/basis";
export { findMcpServers } from "./mcp-servers/mcp-server";
export { PermissionMode, RuntimeKind } from "./profiles/profile";
export { findRepositories, loadRepository, type Repository } from "./repositories/repository";

export const agents: SubgraphDefinition = {
  name: "agents",
  resolvers: [ProfileResolver],
  orphanedTypes: [Agent],
  entities: { Agent: loadAgent },
};
