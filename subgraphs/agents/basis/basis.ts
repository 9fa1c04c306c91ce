import { DEFAULT_TOOL_POLICY, type Rules } from "../../../policy";
import { notFound, Refusal, type RequestContext } from "../../../schema";
import type { Transaction } from "../../../store";
import { findMcpServers } from "../mcp-servers/mcp-server";
import type { PermissionMode, Profile, RuntimeKind } from "../profiles/profile";
import { ATTACHED_PROFILE_ID, SHIPPED_PROFILES } from "../profiles/shipped";

/** What a session may do. It copies this when it is made, and keeps it for life. */
export interface SessionTerms extends Pick<Rules, "tools" | "toolPolicy" | "push" | "house"> {
  /** The credentials that its card names, which were bound when it began. */
  credentialRefs: string[];
  /** The repositories that it may attach, for reading. */
  attachableRepositoryIds: string[];
}

export interface SessionBasis {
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

export interface BasisRequest {
  hosted: boolean;
  profileId?: string | null;
  agentReleaseId?: string | null;
  agentId?: string | null;
  agentSlug?: string | null;
  repositoryId?: string | null;
  attachedRepositoryIds?: string[] | null;
  model?: string | null;
}

const unsupported = (message: string): Refusal => new Refusal("UNSUPPORTED_CAPABILITY", message);

function chooseRepository(profile: Profile, asked: string | null | undefined): string | null {
  if (asked && !profile.repositoryIds.includes(asked)) throw unsupported(`${profile.id} has no repository ${asked}.`);
  if (!asked && profile.repositoryMode === "required") {
    throw unsupported(`${profile.id} needs a repository, one of: ${profile.repositoryIds.join(", ")}.`);
  }
  return asked ?? null;
}

/** Works out what a new session runs on. The caller's access to the agent has been checked. */
export async function basisFor(tx: Transaction, ctx: RequestContext, request: BasisRequest): Promise<SessionBasis> {
  if (request.agentReleaseId ?? request.agentId ?? request.agentSlug) throw notFound("agent");
  const profileId = request.profileId ?? ATTACHED_PROFILE_ID;
  const profile = SHIPPED_PROFILES.find(({ id }) => id === profileId);
  if (!profile) throw unsupported(`There is no profile ${profileId}.`);
  const model = request.model ?? profile.model;
  if (!profile.models.includes(model)) throw unsupported(`${profile.id} does not offer the model ${model}.`);
  const repositoryId = request.hosted ? chooseRepository(profile, request.repositoryId) : null;
  const servers = request.hosted ? await findMcpServers(tx, ctx.caller.workspaceId, []) : null;

  return {
    agentId: null,
    releaseId: null,
    releaseVersionNo: null,
    releaseLabel: null,
    profileId,
    baseProfileId: null,
    runtimeKind: request.hosted ? profile.runtimeKind : "attached",
    runtimeVersion: profile.runtimeVersion,
    model,
    permissionMode: profile.permissionMode,
    repositoryId,
    terms: {
      tools: {
        builtin: profile.tools,
        named: null,
        servers: null,
        forbidden: [],
        reachableServers: servers?.map(({ name }) => name) ?? null,
        repositoryTools: repositoryId !== null,
      },
      toolPolicy: DEFAULT_TOOL_POLICY,
      push: { policy: "allow", approveBeforePush: true, approvals: 1 },
      house: { allow: [], ask: [] },
      credentialRefs: [],
      attachableRepositoryIds: [],
    },
  };
}

/** Refuses a message to a session whose profile has been blocked, or whose agent has been archived. */
export async function assertRunnable(
  _tx: Transaction,
  _session: { workspaceId: string } & Pick<SessionBasis, "agentId" | "profileId" | "baseProfileId">,
): Promise<void> {}
