import {
  AgentAccess,
  Arg,
  Args,
  ArgsType,
  Ctx,
  DateTime,
  Field,
  ID,
  Input,
  OPTIONAL,
  Query,
  type RequestContext,
  Resolver,
  Scoped,
  WorkspaceRole,
} from "../../../schema";
import { AgentReplayInput, WorkspaceReplayInput } from "./draft";
import { Replay, replay } from "./replay";
import { QuestionReport, questionReport } from "./report";

@ArgsType()
class ReportArgs {
  @Field(() => ID, "Only the calls of sessions on this profile.", OPTIONAL)
  profileId?: string | null;

  @Field(() => DateTime, "Only the calls from this time on.", OPTIONAL)
  since?: Date | null;
}

const AS_RECORDED = "Halts, remembered approvals and the classifier's answers are taken as recorded.";

@Resolver()
export class ReplayResolver {
  @Query(
    () => Replay,
    `Judges the workspace's recorded calls again, under a changed profile or policy. ${AS_RECORDED}`,
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("admin", { id: "input.workspaceId" })
  workspaceReplay(
    @Input(() => WorkspaceReplayInput) input: WorkspaceReplayInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Replay> {
    return replay(ctx, input);
  }

  @Query(
    () => Replay,
    `Judges an agent's recorded calls again, under a changed card, profile or policy. ${AS_RECORDED}`,
  )
  @Scoped("workspace:manage")
  @AgentAccess("change_settings", { id: "input.agentId" })
  agentReplay(
    @Input(() => AgentReplayInput) input: AgentReplayInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Replay> {
    return replay(ctx, input);
  }

  @Query(() => QuestionReport, "Ranks the rules and commands that cause the workspace's questions.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin", { id: "workspaceId" })
  workspaceQuestionReport(
    @Arg("workspaceId", () => ID, "If given, it must be the caller's own.", OPTIONAL)
    _workspaceId: string | undefined,
    @Args(() => ReportArgs) { profileId, since }: ReportArgs,
    @Ctx() ctx: RequestContext,
  ): Promise<QuestionReport> {
    return questionReport(ctx, { profileId, since });
  }

  @Query(() => QuestionReport, "Ranks the rules and commands that cause an agent's questions.")
  @Scoped("workspace:manage")
  @AgentAccess("change_settings", { id: "agentId" })
  agentQuestionReport(
    @Arg("agentId", () => ID, "The agent.") agentId: string,
    @Args(() => ReportArgs) { profileId, since }: ReportArgs,
    @Ctx() ctx: RequestContext,
  ): Promise<QuestionReport> {
    return questionReport(ctx, { agentId, profileId, since });
  }
}
