import type { RequestContext } from "../../../schema";
import type { Transaction } from "../../../store";
import { findMcpServers } from "../mcp-servers/mcp-server";
import { assertOffersModel, chooseProfile, runnableProfile } from "../profiles/catalog";
import type { PermissionMode } from "../profiles/modes";
import type { RuntimeKind } from "../profiles/profile";
import { ATTACHED_PROFILE_ID } from "../profiles/shipped";
import { chooseRelease } from "./choose-release";
import { chooseRepositories } from "./choose-repositories";
import type { SessionConfigRequest } from "./request";
import { type SessionTerms, termsOf } from "./terms";

export interface SessionConfig {
  agentId: string | null;
  releaseId: string | null;
  releaseVersionNo: number | null;
  releaseLabel: string | null;
  profileId: string;
  baseProfileId: string | null;
  runtimeKind: RuntimeKind;
  runtimeVersion: string;
  model: string;
  permissionMode: PermissionMode;
  repositoryId: string | null;
  terms: SessionTerms;
}

/** Works out what a new session runs on. The caller's access to the agent has been checked. */
export async function sessionConfigFor(
  tx: Transaction,
  ctx: RequestContext,
  request: SessionConfigRequest,
): Promise<SessionConfig> {
  const { hosted } = request;
  const { agent, release } = (await chooseRelease(tx, ctx.caller, request)) ?? {};
  const profile = release
    ? await runnableProfile(tx, ctx, release.runtimeProfileId)
    : await chooseProfile(tx, ctx, request.profileId ?? ATTACHED_PROFILE_ID);
  const card = release?.card ?? null;
  const model = request.model ?? card?.model ?? profile.model;
  assertOffersModel(profile, model);

  const { repositoryId = null, attachableIds = [] } = hosted
    ? await chooseRepositories(tx, profile, release, request, agent?.managingTeamId ?? null)
    : {};
  const servers = hosted
    ? await findMcpServers(tx, profile.workspaceId, card?.capabilities.credentialRefs ?? [])
    : null;
  const repositoryTools =
    (agent?.githubEnabled ?? true) && (repositoryId !== null || attachableIds.length > 0);
  const reach = {
    reachableServers: servers?.map(({ name }) => name) ?? null,
    repositoryTools,
    attachableRepositoryIds: repositoryTools ? attachableIds : [],
  };

  return {
    agentId: agent?.id ?? null,
    releaseId: release?.id ?? null,
    releaseVersionNo: release?.versionNo ?? null,
    releaseLabel: release?.label ?? null,
    profileId: profile.id,
    baseProfileId: profile.baseProfileId,
    runtimeKind: hosted ? profile.runtimeKind : "attached",
    runtimeVersion: profile.runtimeVersion,
    model,
    permissionMode: profile.permissionMode,
    repositoryId,
    terms: {
      ...termsOf(profile, card, release?.github ?? null, reach),
      attached: hosted ? undefined : profile.attached,
    },
  };
}
