import { z } from "zod";
import { normalizeHouseCommand } from "../../../policy";
import { Check, Field, ID, InputType, line, OPTIONAL, slug } from "../../../schema";
import { MutationInput } from "../../access-control";
import { setOf } from "../checks";
import { AttachedSettingsInput } from "./attached-settings";
import { PermissionMode } from "./modes";
import { ModelConnection, RepositoryMode, RuntimeKind } from "./profile";

const houseCommand = z.string().transform((text, check) => {
  try {
    return text.trim() && normalizeHouseCommand(text);
  } catch (error) {
    check.addIssue((error as Error).message);
    return z.NEVER;
  }
});

const houseCommands = setOf(houseCommand, 200).transform((commands) => commands.filter(Boolean));
export const toolNames = setOf(line(256), 50);

@InputType(
  "House commands, each as its leading words, such as `go test`. A list that is left out is carried over.",
)
export class HouseCommandsInput {
  @Field(
    () => [String],
    "Commands to bring into range. A workspace profile can keep only those of its base.",
    OPTIONAL,
  )
  @Check(houseCommands)
  allow?: string[] | null;

  @Field(() => [String], "Commands that always ask. A workspace profile has those of its base too.", OPTIONAL)
  @Check(houseCommands)
  ask?: string[] | null;
}

@InputType("What every new profile version has.")
export class ProfileInput extends MutationInput {
  @Field(() => String, "The name that all its versions share: lower-case letters, digits and hyphens.")
  @Check(z.string().toLowerCase().pipe(slug))
  name!: string;

  @Field(() => ID, "The latest version of that name. It is required when there is one.", OPTIONAL)
  previousId?: string | null;

  @Field(() => String, "The model that its sessions use by default. It is one of `models`.")
  @Check(line(128))
  model!: string;

  @Field(() => [String], "The models that they may choose.")
  @Check(setOf(line(128), 32))
  models!: string[];

  @Field(() => PermissionMode, "The mode of its sessions.")
  permissionMode!: PermissionMode;

  @Field(() => [String], "The built-in tools to leave. Give this or `deny`.", OPTIONAL)
  @Check(toolNames)
  tools?: string[] | null;

  @Field(() => [String], "The built-in tools to block. Give this or `tools`.", OPTIONAL)
  @Check(toolNames)
  deny?: string[] | null;

  @Field(
    () => [String],
    "With `deny`: the tools that it opens, and that the previous version did not mention.",
    OPTIONAL,
  )
  @Check(toolNames)
  acceptAddedTools?: string[] | null;

  @Field(() => HouseCommandsInput, "By default those of the previous version, or else of the base.", OPTIONAL)
  houseCommands?: HouseCommandsInput | null;

  @Field(
    () => AttachedSettingsInput,
    "By default those of the previous version, or else of the base.",
    OPTIONAL,
  )
  attached?: AttachedSettingsInput | null;
}

@InputType("A new version of a workspace profile. It can be no wider than its base.")
export class CreateWorkspaceProfileInput extends ProfileInput {
  @Field(() => ID, "The operator profile that it narrows, and whose runtime and repositories it has.")
  baseProfileId!: string;
}

@InputType("A new version of an operator profile.")
export class CreateOperatorProfileInput extends ProfileInput {
  @Field(() => ModelConnection, "Where its hosted sessions' replies come from.")
  connectionId!: ModelConnection;

  @Field(
    () => RuntimeKind,
    "CLAUDE_AGENT_SDK for the connection ANTHROPIC. FAKE_MESSAGES is always SCRIPTED.",
  )
  runtimeKind!: RuntimeKind;

  @Field(() => String, "A label for the version of that runtime.")
  @Check(line(64))
  runtimeVersion!: string;

  @Field(() => [ID], "The registered repositories that its hosted sessions may work in.")
  @Check(setOf(line(100), 100))
  repositoryIds!: string[];

  @Field(() => RepositoryMode, "By default REQUIRED when there are repositories, and else NONE.", OPTIONAL)
  repositoryMode?: RepositoryMode | null;
}
