import { isBuiltinTool } from "../../../policy";
import {
  Check,
  Field,
  ID,
  InputType,
  notFound,
  OPTIONAL,
  personId,
  type RequestContext,
} from "../../../schema";
import { idIs } from "../../../store";
import type { Written } from "../../access-control";
import { AgentInput, changeAgent } from "../agents/change";
import { type Card, effectiveTools } from "../cards/card";
import { AgentVersion } from "../cards/version";
import { optionalText } from "../checks";
import { digestOf } from "../digest";
import type { GitHubSettings } from "../github/settings";
import { assertOffersModel, assertOffersRepository, chooseProfile, profileName } from "../profiles/catalog";
import type { Profile } from "../profiles/profile";
import { unsupported } from "../refusals";
import { Release } from "./release";

@InputType("What to freeze in a release, beside the agent's GitHub settings as they are now.")
export class CreateReleaseInput extends AgentInput {
  @Field(() => ID, "The version of the card.")
  versionId!: string;

  @Field(() => ID, "The profile version.")
  runtimeProfileId!: string;

  @Field(
    () => ID,
    "One of the profile's repositories. GitHub settings that grant one make this needless.",
    OPTIONAL,
  )
  repositoryId?: string | null;

  @Field(() => String, "What has changed, and why.", OPTIONAL)
  @Check(optionalText(2000))
  note?: string | null;
}

function assertCardFits(profile: Profile, card: Card): void {
  assertOffersModel(profile, card.model);
  const blocked = card.capabilities.tools?.filter(
    (tool) => isBuiltinTool(tool) && !profile.tools.includes(tool),
  );
  if (blocked?.length)
    throw unsupported(
      `The agent card lists ${blocked.join(", ")}, which the profile ${profileName(profile)} blocks.`,
    );
}

/** Refuses a release from which no hosted session could be made. */
function assertRepositoriesFit(
  profile: Profile,
  repositoryId: string | null,
  github: GitHubSettings | null,
): void {
  const granted = github?.repositories.find((id) => profile.repositoryIds.includes(id));
  assertOffersRepository(profile, repositoryId ?? granted ?? null);
  if (github?.startRepositoryId && profile.repositoryMode !== "none")
    assertOffersRepository(profile, github.startRepositoryId);
}

function profileDigestOf({ workspaceId, state, latest, ...version }: Profile): string {
  return `sha256:${digestOf(version)}`;
}

export function createRelease(
  ctx: RequestContext,
  input: CreateReleaseInput,
): Promise<Written & { releaseId: string; created: boolean }> {
  const { repositoryId = null, note = null } = input;
  return changeAgent(
    ctx,
    { operation: "create_agent_release", input, detail: {} },
    async (tx, agent, receipt) => {
      const version = await tx
        .repository(AgentVersion)
        .findOneBy({ id: idIs(input.versionId), agentId: agent.id });
      if (!version) throw notFound("version");
      const profile = await chooseProfile(tx, ctx, input.runtimeProfileId);
      const github = agent.githubSettings;
      assertCardFits(profile, version.card);
      assertRepositoriesFit(profile, repositoryId, github);

      const profileDigest = profileDigestOf(profile);
      const releaseId = `sha256:${digestOf([agent.id, version.id, version.contentSha256, profileDigest, repositoryId, github])}`;
      const tools = effectiveTools(version.card, profile.tools);
      const releases = tx.repository(Release);
      const created = !(await releases.existsBy({ id: releaseId }));
      if (created) {
        await releases.insert({
          id: releaseId,
          workspaceId: agent.workspaceId,
          agentId: agent.id,
          releaseNo: (await releases.countBy({ agentId: agent.id })) + 1,
          versionId: version.id,
          runtimeProfileId: profile.id,
          profileDigest,
          repositoryId,
          github,
          tools,
          note,
          createdBy: personId(ctx.caller),
        });
      }
      receipt.unchanged = !created;
      receipt.detail = {
        releaseId,
        versionNo: version.versionNo,
        profileId: profile.id,
        repositoryId,
        tools,
      };
      return { releaseId, created };
    },
  );
}
