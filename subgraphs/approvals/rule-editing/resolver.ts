import { looseningOf, trialOf, tryCall } from "../../../policy/team-rules";
import {
  Arg,
  Args,
  connectionOf,
  Ctx,
  DateTime,
  FieldResolver,
  ID,
  Input,
  Int,
  Mutation,
  OPTIONAL,
  type Page,
  PageArgs,
  paginate,
  Query,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
  WorkspaceRole,
} from "../../../schema";
import { sql } from "../../../store";
import { compileYielding } from "../team-rules/compile";
import { replayRules, RulesReplay } from "../replay/team-rules";
import { findRulesInForce, loadRuleSet, findRevisionInForce, RuleRevision } from "../team-rules/revision";
import { adoptSuggestions, AdoptSuggestionsInput } from "./adopt";
import {
  countByRule,
  orDefault,
  SINCE,
  findWatchedCalls,
  RuleCount,
  WATCHED_EXAMPLES,
  WatchedCall,
} from "./counts";
import { compileOrRefuse, findFaults, findWarnings, RulesIssue } from "./review";
import { saveRules } from "./save";
import {
  ReplayRulesInput,
  RulesReview,
  SaveRulesInput,
  SaveRulesPayload,
  TeamRules,
  TriedCall,
  TryRulesInput,
} from "./types";

const RuleRevisionConnection = connectionOf(RuleRevision);

@Resolver(() => TeamRules)
export class RulesResolver {
  @Query(() => TeamRules, "The workspace's own rules.")
  @Scoped()
  @WorkspaceRole("member", { id: "workspaceId" })
  teamRules(
    @Arg("workspaceId", () => ID, "If given, it must be the caller's own.", OPTIONAL) _id: string | undefined,
    @Ctx() { store, caller }: RequestContext,
  ): Promise<TeamRules> {
    return findRulesInForce(store, caller.workspaceId);
  }

  @FieldResolver(
    () => [RulesIssue],
    "What is allowed in them, and seldom meant. Empty for those who cannot change them.",
  )
  async warnings(
    @Root() { revision }: TeamRules,
    @Ctx() { store, caller }: RequestContext,
  ): Promise<RulesIssue[]> {
    // They name agents and tools, which a member may not see.
    const ruleSet = caller.role === "member" ? null : await loadRuleSet(store, caller.workspaceId, revision);
    return ruleSet ? findWarnings(store, caller.workspaceId, ruleSet) : [];
  }

  @Query(
    () => RuleRevisionConnection,
    "Every revision of the rules, newest first. To go back, save an old one's source.",
  )
  @Scoped()
  @WorkspaceRole("member", { id: "workspaceId" })
  ruleRevisions(
    @Arg("workspaceId", () => ID, "If given, it must be the caller's own.", OPTIONAL) _id: string | undefined,
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() ctx: RequestContext,
  ): Promise<Page<RuleRevision>> {
    return paginate(ctx, page, {
      select: sql`*`,
      from: sql`rule_revisions`,
      where: sql`workspace_id = ${ctx.caller.workspaceId}`,
      orderBy: ["revision"],
      descending: true,
    });
  }

  @Query(() => RuleRevision, "One revision of the rules.", OPTIONAL)
  @Scoped()
  @WorkspaceRole("member")
  ruleRevision(
    @Arg("revision", () => Int, "Its number.") revision: number,
    @Ctx() { store, caller }: RequestContext,
  ): Promise<RuleRevision | null> {
    return store.repository(RuleRevision).findOneBy({ workspaceId: caller.workspaceId, revision });
  }

  @Query(() => RulesReview, "Checks a rules file and runs its tests, as saving it would.")
  @Scoped("workspace:manage", "rules:write")
  @WorkspaceRole("admin")
  async reviewRules(
    @Arg("source", () => String, "The file's text.") source: string,
    @Arg(
      "expectedRevision",
      () => Int,
      "The revision that it would replace: by default, the one in force.",
      OPTIONAL,
    )
    expectedRevision: number | null | undefined,
    @Ctx() { store, caller }: RequestContext,
  ): Promise<RulesReview> {
    const { ruleSet, issues } = await compileYielding(source);
    if (issues) return { issues, warnings: [], loosening: [], rules: [] };
    const { workspaceId } = caller;
    const current = await findRevisionInForce(store, workspaceId);
    const replaced = Math.max(0, Math.min(expectedRevision ?? current, current));
    return {
      loosening: looseningOf(await loadRuleSet(store, workspaceId, replaced), ruleSet),
      issues: await findFaults(store, workspaceId, ruleSet),
      warnings: await findWarnings(store, workspaceId, ruleSet),
      rules: ruleSet.rules
        .map(({ id, line, then, watch = false }) => ({ id, line, then, watch }))
        .sort((left, right) => left.line - right.line),
    };
  }

  @Query(
    () => TriedCall,
    "The verdict that a rules file gives a call, as one of its tests would get it. Nothing is run.",
  )
  @Scoped("workspace:manage", "rules:write")
  @WorkspaceRole("admin")
  async tryRules(
    @Input(() => TryRulesInput) { source, tool, input, ...session }: TryRulesInput,
  ): Promise<TriedCall> {
    const trial = trialOf({
      tool,
      input,
      after: session.afterTools?.map((used) => ({ tool: used, input: {}, times: 1 })),
      user_request: session.userRequest ?? undefined,
      agent: session.agent ?? undefined,
      confined: session.confined ?? undefined,
      now: new Date().toISOString(),
    });
    const decided = tryCall(await compileOrRefuse(source), trial);
    return {
      ...decided,
      approvers: decided.team?.places.flatMap(({ team, role }) => team ?? role ?? []) ?? [],
    };
  }

  @Query(
    () => RulesReplay,
    "Judges recorded calls again under a rules file, limits and history included. It lists calls only with the scope `sessions:read`.",
  )
  @Scoped("workspace:manage", "rules:write")
  @WorkspaceRole("admin", { id: "input.workspaceId" })
  async replayRules(
    @Input(() => ReplayRulesInput) { source, since }: ReplayRulesInput,
    @Ctx() ctx: RequestContext,
  ): Promise<RulesReplay> {
    return replayRules(ctx, await compileOrRefuse(source), orDefault(since));
  }

  @Query(() => [RuleCount], "What each rule has done.")
  @Scoped("workspace:manage", "rules:write")
  @WorkspaceRole("admin", { id: "workspaceId" })
  ruleCounts(
    @Arg("workspaceId", () => ID, "If given, it must be the caller's own.", OPTIONAL) _id: string | undefined,
    @Arg("since", () => DateTime, SINCE, OPTIONAL) since: Date | null | undefined,
    @Ctx() ctx: RequestContext,
  ): Promise<RuleCount[]> {
    return countByRule(ctx, orDefault(since));
  }

  @Query(
    () => [WatchedCall],
    `The newest ${WATCHED_EXAMPLES} calls that a watched rule would have changed, of those that the caller sees.`,
  )
  @Scoped("sessions:read")
  @WorkspaceRole("admin")
  watchedCalls(
    @Arg("rule", () => ID, "The rule's id.") rule: string,
    @Arg("since", () => DateTime, SINCE, OPTIONAL) since: Date | null | undefined,
    @Ctx() ctx: RequestContext,
  ): Promise<WatchedCall[]> {
    return findWatchedCalls(ctx, rule, orDefault(since));
  }

  @Mutation(
    () => SaveRulesPayload,
    "Puts a rules file in force, from the next call of every session. A fault or a failing test is BAD_REQUEST, with `details.issues` of `{line, message}`.",
  )
  @Scoped("workspace:manage", "rules:write")
  @WorkspaceRole("admin", { id: "input.workspaceId" })
  async saveRules(
    @Input(() => SaveRulesInput) input: SaveRulesInput,
    @Ctx() ctx: RequestContext,
  ): Promise<SaveRulesPayload> {
    const { revision, receiptId } = await saveRules(ctx, input);
    return { receiptId, rules: { revision, source: input.source } };
  }

  @Mutation(
    () => SaveRulesPayload,
    "Adds allowances from the question report to the team's rules, as a new revision. Those that the rules have are passed over.",
  )
  @Scoped("workspace:manage", "rules:write")
  @WorkspaceRole("admin", { id: "input.workspaceId" })
  adoptSuggestions(
    @Input(() => AdoptSuggestionsInput) input: AdoptSuggestionsInput,
    @Ctx() ctx: RequestContext,
  ): Promise<SaveRulesPayload> {
    return adoptSuggestions(ctx, input);
  }
}
