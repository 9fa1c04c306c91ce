import { Check, Field, ID, InputType, Int, invalid, line, OPTIONAL } from "../../../schema";
import { AgentInput } from "../agents/change";
import { Permission } from "../cards/card";
import { approvalCount, setOf } from "../checks";
import { type GitHubSettings, pushRulesOf, STORED_ONLY } from "./settings";

const OFF = { defaultValue: false };

@InputType("GitHub features, kept for clients that send them. None has any effect.")
class GitHubFeaturesInput {
  @Field(() => Boolean, STORED_ONLY, OFF)
  workflows!: boolean;

  @Field(() => Boolean, STORED_ONLY, OFF)
  actions!: boolean;

  @Field(() => Boolean, STORED_ONLY, OFF)
  checks!: boolean;

  @Field(() => Boolean, STORED_ONLY, OFF)
  issues!: boolean;

  @Field(() => Boolean, STORED_ONLY, OFF)
  review!: boolean;
}

const NO_FEATURES = { workflows: false, actions: false, checks: false, issues: false, review: false };

@InputType("An agent's repositories, and whether its pushes ask.")
class GitHubGrantInput {
  @Field(() => [ID], "The registered repositories to grant it.")
  @Check(setOf(line(100), 100))
  repositories!: string[];

  @Field(() => Boolean, '"Approve before push": whether every push asks, whatever the push policy allows.')
  pushApproval!: boolean;

  @Field(() => GitHubFeaturesInput, STORED_ONLY, OPTIONAL)
  features?: GitHubFeaturesInput | null;

  @Field(() => [String], STORED_ONLY, OPTIONAL)
  @Check(setOf(line(200), 100))
  actionsAllow?: string[] | null;
}

@InputType("An agent's GitHub settings. They hold from its next release.")
export class SetGitHubSettingsInput extends AgentInput {
  @Field(() => Int, "The `settingsRevision` that was read. Null for the first save.", OPTIONAL)
  expectedRevision?: number | null;

  @Field(() => GitHubGrantInput, "Its repositories, and whether its pushes ask.")
  settings!: GitHubGrantInput;

  @Field(
    () => ID,
    "The granted repository in which a hosted session works, unless it names another.",
    OPTIONAL,
  )
  startRepositoryId?: string | null;

  @Field(() => Permission, "The push policy. Left out, it stays as it is: at first ALLOW.", OPTIONAL)
  pushAttached?: Permission | null;

  @Field(
    () => Int,
    "How many different people must approve a push, 1 to 5. Left out, it stays: at first 1.",
    OPTIONAL,
  )
  @Check(approvalCount)
  pushApprovals?: number | null;
}

export function githubSettingsOf(
  input: SetGitHubSettingsInput,
  saved: GitHubSettings | null,
): GitHubSettings {
  const { repositories, pushApproval, features, actionsAllow } = input.settings;
  const { startRepositoryId = null } = input;
  if (startRepositoryId !== null && !repositories.includes(startRepositoryId)) {
    throw invalid({ path: "startRepositoryId", message: "must be null or one of the granted repositories" });
  }
  const push = pushRulesOf(saved);
  return {
    repositories,
    startRepositoryId,
    pushApproval,
    pushAttached: input.pushAttached ?? push.policy,
    pushApprovals: input.pushApprovals ?? push.approvals,
    features: { ...(features ?? saved?.features ?? NO_FEATURES) },
    actionsAllow: actionsAllow ?? saved?.actionsAllow ?? [],
  };
}
