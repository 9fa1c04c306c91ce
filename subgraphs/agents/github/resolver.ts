import { isDeepStrictEqual } from "node:util";
import {
  Ctx,
  Field,
  FieldResolver,
  ID,
  Input,
  InputType,
  Int,
  invalid,
  Mutation,
  ObjectType,
  OPTIONAL,
  type RequestContext,
  Resolver,
  Root,
} from "../../../schema";
import { Written } from "../../access-control";
import { Agent, AgentSettings } from "../agents/agent";
import { AgentInput, changeAgent, ChangesAgent } from "../agents/change";
import { Permission } from "../cards/card";
import { changedMeanwhile } from "../refusals";
import { firstUnknownRepository } from "../repositories/repository";
import { githubSettingsOf, SetGitHubSettingsInput } from "./input";
import { GitHubSettings, pushRulesOf } from "./settings";

const ENABLED = "Whether its new hosted sessions have the platform's repository tools. It needs no release.";

@ObjectType("An agent's use of GitHub.")
class AgentGitHub {
  @Field(() => Boolean, ENABLED)
  enabled!: boolean;

  @Field(() => GitHubSettings, "What its next release will freeze. Null before the first save.", OPTIONAL)
  settings!: GitHubSettings | null;

  @Field(
    () => Int,
    "Goes up with each save, which sends it as `expectedRevision`. Null before the first.",
    OPTIONAL,
  )
  settingsRevision!: number | null;

  @Field(() => ID, "The repository in which a hosted session works, unless it names another.", OPTIONAL)
  startRepositoryId!: string | null;

  @Field(() => Permission, "The push policy: ALLOW before the first save.")
  pushAttached!: Permission;

  @Field(() => Int, "How many different people must approve a push: 1 before the first save.")
  pushApprovals!: number;
}

@InputType("Turns an agent's GitHub on or off.")
class SetGitHubEnabledInput extends AgentInput {
  @Field(() => Boolean, ENABLED)
  enabled!: boolean;
}

@ObjectType("Whether an agent's GitHub is on, after a change.")
class GitHubEnabledPayload extends Written {
  @Field(() => Boolean, ENABLED)
  enabled!: boolean;
}

@ObjectType("GitHub settings that have been saved.")
class GitHubSettingsPayload extends Written {
  @Field(() => Int, "What the next save sends as `expectedRevision`.")
  settingsRevision!: number;
}

@Resolver(() => AgentSettings)
export class GitHubResolver {
  @FieldResolver(() => AgentGitHub, "Its use of GitHub.")
  github(@Root() { githubEnabled, githubSettings, githubRevision }: Agent): AgentGitHub {
    const { policy, approvals } = pushRulesOf(githubSettings);
    return {
      enabled: githubEnabled,
      settings: githubSettings,
      settingsRevision: githubRevision,
      startRepositoryId: githubSettings?.startRepositoryId ?? null,
      pushAttached: policy,
      pushApprovals: approvals,
    };
  }

  @Mutation(() => GitHubSettingsPayload, "Saves an agent's GitHub settings. They hold from its next release.")
  @ChangesAgent()
  setGitHubSettings(
    @Input(() => SetGitHubSettingsInput) input: SetGitHubSettingsInput,
    @Ctx() ctx: RequestContext,
  ): Promise<GitHubSettingsPayload> {
    return changeAgent(
      ctx,
      { operation: "set_agent_github", input, detail: {} },
      async (tx, agent, receipt) => {
        const githubSettings = githubSettingsOf(input, agent.githubSettings);
        const unknown = await firstUnknownRepository(tx, agent.workspaceId, githubSettings.repositories);
        if (unknown)
          throw invalid({
            path: "settings.repositories",
            message: `${unknown} is not a registered repository`,
          });
        if ((input.expectedRevision ?? null) !== agent.githubRevision) {
          throw changedMeanwhile("The agent's GitHub set-up", { settings_revision: agent.githubRevision });
        }
        receipt.unchanged = isDeepStrictEqual(githubSettings, agent.githubSettings);
        receipt.detail = githubSettings;
        const githubRevision = (agent.githubRevision ?? 0) + (receipt.unchanged ? 0 : 1);
        await tx.repository(Agent).update(agent.id, { githubSettings, githubRevision });
        return { settingsRevision: githubRevision };
      },
    );
  }

  @Mutation(
    () => GitHubEnabledPayload,
    "Turns an agent's GitHub on or off, for the sessions that begin afterwards.",
  )
  @ChangesAgent()
  setGitHubEnabled(
    @Input(() => SetGitHubEnabledInput) input: SetGitHubEnabledInput,
    @Ctx() ctx: RequestContext,
  ): Promise<GitHubEnabledPayload> {
    const { enabled } = input;
    return changeAgent(
      ctx,
      { operation: "set_agent_github", input, detail: { enabled } },
      async (tx, agent, receipt) => {
        receipt.unchanged = enabled === agent.githubEnabled;
        await tx.repository(Agent).update(agent.id, { githubEnabled: enabled });
        return { enabled };
      },
    );
  }
}
