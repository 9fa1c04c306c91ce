import type { SubgraphDefinition } from "../../schema";
import { AdministratorResolver } from "./administrators/resolver";
import { loadAgent } from "./agents/agent";
import { AgentLists } from "./agents/lists";
import { AgentMutations } from "./agents/mutations";
import { AgentReadinessResolver } from "./agents/readiness";
import { AgentResolver, AgentSettingsResolver } from "./agents/resolver";
import { AgentSummaryResolver } from "./agents/summary";
import { loadBinding } from "./credentials/binding";
import { CredentialLimitResolver } from "./credentials/limit-resolver";
import { CredentialResolver } from "./credentials/resolver";
import { GitHubResolver } from "./github/resolver";
import { McpServerResolver, SeenToolResolver } from "./mcp-servers/resolver";
import { ProfileMutations } from "./profiles/mutations";
import { ProfileResolver } from "./profiles/resolver";
import { ReleaseResolver } from "./releases/resolver";
import { RepositoryResolver } from "./repositories/resolver";
import { SlackResolver } from "./slack/resolver";
import { ResponsibleTeamResolver } from "./teams/resolver";
import { DeclaredToolResolver } from "./tools/resolver";

export { loadAgent } from "./agents/agent";
export { setAgentHalt } from "./agents/halt";
export { sessionConfigFor, type SessionConfig } from "./session-config/config";
export { namedAgent } from "./session-config/choose-release";
export { assertRunnable, whyUnrunnable } from "./session-config/runnable";
export { type SessionTerms, termsOf } from "./session-config/terms";
export type { SessionConfigRequest } from "./session-config/request";
export { CardInput, cardOf } from "./cards/input";
export { findMcpServers } from "./mcp-servers/mcp-server";
export { reachMcpServer } from "./mcp-servers/reach";
export { recordSeenTools } from "./mcp-servers/seen-tools";
export { findAllProfiles } from "./profiles/catalog";
export { builtinsNamed } from "./profiles/choose-tools";
export { HouseCommandsInput, toolNames } from "./profiles/inputs";
export { PermissionMode } from "./profiles/modes";
export { RuntimeKind } from "./profiles/profile";
export { ATTACHED_PROFILE_ID } from "./profiles/shipped";
export { findRelease } from "./releases/release";
export { findRepositories, loadRepository, type Repository } from "./repositories/repository";
export { type Declaration, declarationsLike } from "./tools/declarations";

export const agents: SubgraphDefinition = {
  name: "agents",
  resolvers: [
    ProfileResolver,
    ProfileMutations,
    AgentResolver,
    AgentSettingsResolver,
    AgentLists,
    AgentSummaryResolver,
    AgentReadinessResolver,
    AgentMutations,
    ResponsibleTeamResolver,
    AdministratorResolver,
    ReleaseResolver,
    CredentialResolver,
    CredentialLimitResolver,
    GitHubResolver,
    SlackResolver,
    DeclaredToolResolver,
    McpServerResolver,
    SeenToolResolver,
    RepositoryResolver,
  ],
  entities: { Agent: loadAgent, CredentialBinding: loadBinding },
};
