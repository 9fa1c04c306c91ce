import { Column, Entity, PrimaryColumn } from "typeorm";
import { enumType, Field, ID, Int, ObjectType, OPTIONAL, type ValueOf } from "../../../schema";
import { AttachedSettings } from "./attached-settings";
import { PermissionMode } from "./modes";

export const RuntimeKind = enumType("RuntimeKind", "What plays the agent.", {
  scripted: "A script in the message, for trials and tests. It needs no API key.",
  claude_agent_sdk: "Claude, through the Claude Agent SDK.",
  attached: "The user's own agent, on their side.",
});
export type RuntimeKind = ValueOf<typeof RuntimeKind>;

export const ModelConnection = enumType("ModelConnection", "Where a hosted session's replies come from.", {
  "fake-messages": "The scripted engine.",
  anthropic: "Anthropic's API.",
});
export type ModelConnection = ValueOf<typeof ModelConnection>;

export const RepositoryMode = enumType("RepositoryMode", "Whether a hosted session works in a repository.", {
  required: "It must.",
  optional: "It may.",
  none: "It cannot.",
});
export type RepositoryMode = ValueOf<typeof RepositoryMode>;

const ProfileSource = enumType("ProfileSource", "Who makes a profile.", {
  operator: "An owner, or it is shipped. It can be a base.",
  workspace: "An owner or admin, by narrowing a base.",
});
export type ProfileSource = ValueOf<typeof ProfileSource>;

const ProfileState = enumType("ProfileState", "What a profile can still be used for.", {
  usable: "Anything.",
  retired: "Its releases and sessions go on, but it cannot be chosen again.",
  blocked: "Nothing: its sessions take no message, and their calls are denied.",
  base_retired: "As RETIRED, because its base is.",
  base_blocked: "As BLOCKED, because its base is.",
});
export type ProfileState = ValueOf<typeof ProfileState>;

@ObjectType("Shell commands, by their leading words, that a profile treats in its own way.")
class HouseCommands {
  @Field(() => [String], "These are in range. Their paths, redirections and substitutions are still judged.")
  allow!: string[];

  @Field(() => [String], "These always ask.")
  ask!: string[];
}

@Entity("profiles")
@ObjectType("One version of a set of tools, with a mode and a model. Only its state ever changes.")
export class Profile {
  @PrimaryColumn("uuid")
  workspaceId!: string;

  @PrimaryColumn("text")
  @Field(() => ID, "Its id.")
  id!: string;

  @Column("text")
  @Field(() => ProfileSource, "Who made it.")
  source!: ProfileSource;

  @Column("text")
  @Field(() => String, "The name that all its versions share.")
  name!: string;

  @Column("integer")
  @Field(() => Int, "Which version it is, from 1.")
  version!: number;

  @Column("text", { nullable: true })
  @Field(() => ID, "The version before it.", OPTIONAL)
  previousId!: string | null;

  @Column("text", { nullable: true })
  @Field(() => ID, "The profile that a workspace profile narrows.", OPTIONAL)
  baseProfileId!: string | null;

  @Column("text")
  @Field(() => ModelConnection, "Where its hosted sessions' replies come from.")
  connectionId!: ModelConnection;

  @Column("text")
  @Field(() => RuntimeKind, "What plays the agent.")
  runtimeKind!: RuntimeKind;

  @Column("text")
  @Field(() => String, "The version of that runtime. It is a label, and selects nothing.")
  runtimeVersion!: string;

  @Column("text")
  @Field(() => String, "The model that its sessions use by default.")
  model!: string;

  @Column("text", { array: true })
  @Field(() => [String], "The models that they may choose.")
  models!: string[];

  @Column("text", { array: true })
  @Field(() => [String], "The built-in tools that it leaves.")
  tools!: string[];

  /** The tools that its author blocked by name, rather than by leaving them out. */
  @Column("text", { array: true })
  explicitDeny!: string[];

  @Column("text")
  @Field(() => PermissionMode, "The mode of its sessions.")
  permissionMode!: PermissionMode;

  @Column("jsonb")
  @Field(() => HouseCommands, "Its house commands.")
  houseCommands!: HouseCommands;

  @Column("jsonb")
  @Field(() => AttachedSettings, "How it treats a coding agent on a person's own machine.")
  attached!: AttachedSettings;

  @Column("text")
  @Field(() => RepositoryMode, "Whether its hosted sessions work in a repository.")
  repositoryMode!: RepositoryMode;

  @Column("text", { array: true })
  @Field(() => [ID], "The repositories that they may work in.")
  repositoryIds!: string[];

  @Field(() => ProfileState, "What it can still be used for.")
  state!: ProfileState;

  @Field(() => Boolean, "Whether it is the newest version of its name, which the next one must follow.")
  latest!: boolean;
}

/** The part of a profile that never changes. */
export type ProfileVersion = Omit<Profile, "workspaceId" | "state" | "latest">;
