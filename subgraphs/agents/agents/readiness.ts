import {
  Ctx,
  enumType,
  FieldResolver,
  hasAgentAccess,
  ID,
  listLoader,
  OPTIONAL,
  type RequestContext,
  Resolver,
  Root,
  type ValueOf,
} from "../../../schema";
import { loadBindings } from "../credentials/binding";
import { findAllProfiles, isBlocked } from "../profiles/catalog";
import type { Profile } from "../profiles/profile";
import { loadRelease, type Release } from "../releases/release";
import { loadRepository } from "../repositories/repository";
import { defaultRepository } from "../session-config/choose-repositories";
import { Agent } from "./agent";

const AgentObstacle = enumType("AgentObstacle", "Why no session of an agent's active release can start.", {
  profile_blocked: "Its profile is blocked.",
  repository_removed: "The repository in which it works is no longer registered.",
  credential_unbound: "Its card names a credential that is not bound to it.",
});

const loadProfiles = listLoader<Profile>("workspaceId", (_, { db, caller }) =>
  findAllProfiles(db, caller.workspaceId),
);

async function activeSetUp(
  ctx: RequestContext,
  agent: Agent,
): Promise<{ release: Release; profile: Profile; repositoryId: string | null } | null> {
  const release = agent.activeReleaseId && (await loadRelease(ctx, agent.activeReleaseId));
  if (!release) return null;
  const profile = (await loadProfiles(ctx, agent.workspaceId)).find(
    ({ id }) => id === release.runtimeProfileId,
  );
  return profile ? { release, profile, repositoryId: defaultRepository(profile, release) } : null;
}

@Resolver(() => Agent)
export class AgentReadinessResolver {
  @FieldResolver(() => AgentObstacle, "What keeps its active release from starting a session.", OPTIONAL)
  async obstacle(
    @Root() agent: Agent,
    @Ctx() ctx: RequestContext,
  ): Promise<ValueOf<typeof AgentObstacle> | null> {
    const active = await activeSetUp(ctx, agent);
    if (!active) return null;
    const { release, profile, repositoryId } = active;
    if (isBlocked(profile)) return "profile_blocked";
    if (repositoryId && !(await loadRepository(ctx, repositoryId))) return "repository_removed";
    const bound = (await loadBindings(ctx, agent.id)).map(({ credentialRef }) => credentialRef);
    return release.card.capabilities.credentialRefs.every((name) => bound.includes(name))
      ? null
      : "credential_unbound";
  }

  @FieldResolver(
    () => ID,
    "The repository in which its active release works. Null too for a caller who may not read its settings.",
    OPTIONAL,
  )
  async activeRepositoryId(@Root() agent: Agent, @Ctx() ctx: RequestContext): Promise<string | null> {
    const mayRead =
      ctx.caller.scopes.includes("workspace:manage") &&
      (await hasAgentAccess(ctx, "read_settings", agent.id));
    return mayRead ? ((await activeSetUp(ctx, agent))?.repositoryId ?? null) : null;
  }
}
