import {
  Arg,
  between,
  Check,
  Ctx,
  Field,
  ID,
  Input,
  InputType,
  Int,
  Mutation,
  OPTIONAL,
  Query,
  type RequestContext,
  Resolver,
  Scoped,
  WorkspaceRole,
} from "../../../schema";
import { changeSettings, SettingsInput, WorkspacePayload } from "./change-settings";
import {
  loadWorkspace,
  OutsiderAccess,
  OutsiderSessionVisibility,
  Workspace,
  WritePolicy,
} from "./workspace";

const DAY_SECONDS = 24 * 60 * 60;

@InputType("The parts of the permission policy to change. Give at least one.")
class SetPermissionPolicyInput extends SettingsInput {
  @Field(() => WritePolicy, "What becomes of a call that writes.", OPTIONAL)
  writes?: WritePolicy | null;

  @Field(() => Int, "How long a countdown lasts under AUTO_APPROVE: 1 second to 24 hours.", OPTIONAL)
  @Check(between(1, DAY_SECONDS))
  countdownSeconds?: number | null;

  @Field(() => Int, "How long a request waits: 1 second to 24 hours.", OPTIONAL)
  @Check(between(1, DAY_SECONDS))
  requestTtlSeconds?: number | null;
}

@InputType("The outsider settings to change. Give at least one.")
class SetAgentAccessInput extends SettingsInput {
  @Field(() => OutsiderAccess, "What members outside an agent may do with it.", OPTIONAL)
  agentOutsiderAccess?: OutsiderAccess | null;

  @Field(
    () => OutsiderSessionVisibility,
    "Who sees an agent's session that is shared with the workspace.",
    OPTIONAL,
  )
  agentOutsiderSessionVisibility?: OutsiderSessionVisibility | null;
}

@InputType("Whether to oversee sessions.")
class SetOversightInput extends SettingsInput {
  @Field(() => Boolean, "Whether owners and admins see every session that starts from now on.")
  oversight!: boolean;
}

@Resolver()
export class SettingsResolver {
  @Query(() => Workspace, "The caller's workspace, with its settings.")
  @Scoped()
  @WorkspaceRole("member", { id: "id" })
  workspace(
    @Arg("id", () => ID, "If given, it must be the caller's own.", OPTIONAL) _id: string | undefined,
    @Ctx() ctx: RequestContext,
  ): Promise<Workspace> {
    return loadWorkspace(ctx);
  }

  @Mutation(
    () => WorkspacePayload,
    "Changes the permission policy. It holds for the next call of every session.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("admin", { id: "input.workspaceId" })
  setPermissionPolicy(
    @Input(() => SetPermissionPolicyInput) input: SetPermissionPolicyInput,
    @Ctx() ctx: RequestContext,
  ): Promise<WorkspacePayload> {
    return changeSettings(ctx, "set_permission_policy", input, [
      "writes",
      "countdownSeconds",
      "requestTtlSeconds",
    ]);
  }

  @Mutation(
    () => WorkspacePayload,
    "Changes what outsiders get of agents. It holds for existing sessions too.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("admin", { id: "input.workspaceId" })
  setAgentAccess(
    @Input(() => SetAgentAccessInput) input: SetAgentAccessInput,
    @Ctx() ctx: RequestContext,
  ): Promise<WorkspacePayload> {
    return changeSettings(ctx, "set_agent_access_settings", input, [
      "agentOutsiderAccess",
      "agentOutsiderSessionVisibility",
    ]);
  }

  @Mutation(() => WorkspacePayload, "Turns oversight on or off. A session stays as it was when it started.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin", { id: "input.workspaceId" })
  setOversight(
    @Input(() => SetOversightInput) input: SetOversightInput,
    @Ctx() ctx: RequestContext,
  ): Promise<WorkspacePayload> {
    return changeSettings(ctx, "set_oversight", input, ["oversight"]);
  }
}
