import type { PushRules } from "../../../policy";
import { Field, ID, Int, ObjectType, OPTIONAL } from "../../../schema";
import { Permission } from "../cards/card";

export const STORED_ONLY = "It is stored, and has no effect.";

@ObjectType("GitHub features, kept for clients that send them. None has any effect.")
class GitHubFeatures {
  @Field(() => Boolean, STORED_ONLY)
  workflows!: boolean;

  @Field(() => Boolean, STORED_ONLY)
  actions!: boolean;

  @Field(() => Boolean, STORED_ONLY)
  checks!: boolean;

  @Field(() => Boolean, STORED_ONLY)
  issues!: boolean;

  @Field(() => Boolean, STORED_ONLY)
  review!: boolean;
}

@ObjectType("An agent's repositories, and how its pushes are approved. A release freezes them.")
export class GitHubSettings {
  @Field(() => [ID], "The repositories that it is granted. Its sessions can attach any of them, for reading.")
  repositories!: string[];

  @Field(() => ID, "The one in which a hosted session works, unless it names another.", OPTIONAL)
  startRepositoryId!: string | null;

  @Field(() => Boolean, '"Approve before push": whether every push asks, whatever the push policy allows.')
  pushApproval!: boolean;

  @Field(() => Permission, "The push policy. The stricter of this and `pushApproval` holds.")
  pushAttached!: Permission;

  @Field(() => Int, "How many different people must approve a push. Above 1, every push asks.")
  pushApprovals!: number;

  @Field(() => GitHubFeatures, STORED_ONLY)
  features!: GitHubFeatures;

  @Field(() => [String], STORED_ONLY)
  actionsAllow!: string[];
}

/** With no settings, a person approves every push. */
export function pushRulesOf(github: GitHubSettings | null): PushRules {
  return {
    policy: github?.pushAttached ?? "allow",
    approveBeforePush: github?.pushApproval ?? true,
    approvals: github?.pushApprovals ?? 1,
  };
}
