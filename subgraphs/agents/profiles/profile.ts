import type * as policy from "../../../policy";
import { enumType, Field, ID, ObjectType, type ValueOf } from "../../../schema";

export type PermissionMode = policy.PermissionMode;
export const PermissionMode = enumType<PermissionMode>("PermissionMode", "How a call to a built-in tool is judged.", {
  plan: "Only reading runs. All else asks.",
  default: "What is in range runs. All else asks.",
  acceptEdits: "As DEFAULT, and moving, copying and removing files in the workspace is in range too.",
  auto: "What is in range runs. Fixed rules, then a model, judge the rest in a person's place.",
  bypassPermissions: "Everything runs.",
  dontAsk: "As DEFAULT, but what would ask is denied.",
});

export const RuntimeKind = enumType("RuntimeKind", "What plays the agent.", {
  scripted: "A script in the message, for trials and tests. It needs no API key.",
  claude_agent_sdk: "Claude, through the Claude Agent SDK.",
  attached: "The user's own agent, on their side.",
});
export type RuntimeKind = ValueOf<typeof RuntimeKind>;

export const RepositoryMode = enumType("RepositoryMode", "Whether a hosted session works in a repository.", {
  required: "It must.",
  optional: "It may.",
  none: "It cannot.",
});
export type RepositoryMode = ValueOf<typeof RepositoryMode>;

@ObjectType("One version of a set of tools, with a mode and a model. It never changes.")
export class Profile {
  @Field(() => ID, "Its id.")
  id!: string;

  @Field(() => String, "The model that its sessions use by default.")
  model!: string;

  @Field(() => [String], "The models that they may choose.")
  models!: string[];

  @Field(() => [String], "The built-in tools that it leaves.")
  tools!: string[];

  @Field(() => [String], "The built-in tools that it blocks.")
  deny!: string[];

  @Field(() => PermissionMode, "The mode of its sessions.")
  permissionMode!: PermissionMode;

  @Field(() => RuntimeKind, "What plays the agent.")
  runtimeKind!: RuntimeKind;

  @Field(() => String, "The version of that runtime.")
  runtimeVersion!: string;

  @Field(() => RepositoryMode, "Whether its hosted sessions work in a repository.")
  repositoryMode!: RepositoryMode;

  @Field(() => [ID], "The repositories that they may work in.")
  repositoryIds!: string[];
}
