// What a request shows of the team's rules: who must approve, who has, and who asked for what.
import { approvalsLeft, fillPlaces } from "../../../policy";
import {
  Actor,
  Ctx,
  DateTime,
  Field,
  FieldResolver,
  ID,
  listLoader,
  ObjectType,
  OPTIONAL,
  type RequestContext,
  Resolver,
  Root,
  rowLoader,
} from "../../../schema";
import { sql } from "../../../store";
import { ageSeconds, approvedPlaces, candidateColumns } from "../answers/named-approvers";
import { type CallOutline, loadInput } from "../calls/contents";
import { secondsAfter } from "../calls/clock";
import { MAX_USER_REQUEST } from "../calls/record-call";
import { type Approvers, placesOpenTo, type Candidate } from "../team-rules/approvers";
import { addressesOf, CallAddress, MAX_ADDRESSES_SHOWN } from "./addresses";
import { Request, visibleAnswers } from "./request";

@ObjectType(
  "One person's part in approving a request. With no team and no role, it is for whoever answers for the session.",
)
class ApproverPlace {
  @Field(() => String, "The name of the team whose member must fill it.", OPTIONAL) team!: string | null;
  @Field(() => ID, "That team's id.", OPTIONAL) teamId!: string | null;
  @Field(() => String, "`admin`, if an owner or admin must fill it.", OPTIONAL) role!: string | null;
  @Field(() => Actor, "Who has filled it.", OPTIONAL) filledBy!: Actor | null;
}

@ObjectType("A team that is asked as well, once a request has waited.")
class Escalation {
  @Field(() => String, "Its name.") team!: string;
  @Field(() => ID, "Its id.", OPTIONAL) teamId!: string | null;
  @Field(() => DateTime, "From when.") at!: Date;
  @Field(() => Boolean, "Whether that has happened.") reached!: boolean;
}

@ObjectType("Who is behind a request: whoever sent its turn, or else started its session.")
class Requester {
  @Field(() => String, "The person's name, or the agent key's.", OPTIONAL) displayName!: string | null;
  @Field(() => ID, "The person. Null for an agent key.", OPTIONAL) userId!: string | null;
  @Field(() => String, "The name of the session's agent.", OPTIONAL) agentName!: string | null;
}

const loadRequester = rowLoader<Requester & { id: string; message: string | null }>(
  "id",
  (ids) => sql`
    SELECT calls.id, users.id AS user_id, coalesce(users.display_name, api_keys.name) AS display_name,
      agents.name AS agent_name, left(turns.message, ${MAX_USER_REQUEST}) AS message
    FROM calls JOIN sessions ON sessions.id = calls.session_id
      LEFT JOIN turns ON turns.session_id = calls.session_id AND turns.id = calls.turn_id
      LEFT JOIN users ON users.id = CASE WHEN turns.id IS NULL THEN sessions.created_by_user_id ELSE turns.sent_by_user_id END
      LEFT JOIN api_keys ON api_keys.id = CASE WHEN turns.id IS NULL THEN sessions.created_by_key_id ELSE turns.sent_by_key_id END
      LEFT JOIN agents ON agents.id = sessions.agent_id
    WHERE calls.id = ANY(${ids})`,
);

/** Those who have not answered yet, with equals counted together. */
const loadCandidates = listLoader<Candidate & { id: string; people: number; ageSeconds: number }>(
  "id",
  (ids) => sql`
    SELECT calls.id, ${ageSeconds}, alike.* FROM calls JOIN sessions ON sessions.id = calls.session_id, LATERAL (
      SELECT everyone.*, count(*)::int AS people FROM (
        SELECT ${candidateColumns} FROM users person WHERE person.workspace_id = calls.workspace_id AND person.disabled_at IS NULL
          AND NOT EXISTS (SELECT FROM answers WHERE call_id = calls.id AND answered_by->>'actorUserId' = person.id::text)
      ) everyone GROUP BY 1, 2, 3, 4
    ) alike WHERE calls.id = ANY(${ids})`,
);

/** Whether the request could not be approved even if everyone who now may did so. */
export async function tooFewForPlaces(
  ctx: RequestContext,
  call: CallOutline,
  approvers: Approvers,
): Promise<boolean> {
  if (call.state !== "pending") return false;
  const [candidates, given] = await Promise.all([loadCandidates(ctx, call.id), approvedPlaces(ctx, call)]);
  const possible = candidates.flatMap((alike) => {
    const places = placesOpenTo(approvers, alike, alike.ageSeconds);
    return places.length === 0
      ? []
      : Array<number[]>(Math.min(alike.people, call.approvalsNeeded)).fill(places);
  });
  return approvalsLeft(approvers.places.length, call.approvalsNeeded, [...given, ...possible]) > 0;
}

function teamIn({ teams }: Approvers, written: string): { team: string; teamId: string | null } {
  return { team: teams[written]?.name ?? written, teamId: teams[written]?.id ?? null };
}

@Resolver(() => Request)
export class RequestApproversResolver {
  @FieldResolver(() => [ID], "The ids of the team's rules that ask for it.")
  teamRules(@Root() { teamRuleIds }: CallOutline): string[] {
    return teamRuleIds ?? [];
  }

  @FieldResolver(
    () => [ApproverPlace],
    "Who must approve, where a team's rule asks. Their teams see the request.",
  )
  async places(@Root() call: CallOutline, @Ctx() ctx: RequestContext): Promise<ApproverPlace[]> {
    const { approvers } = call;
    if (!approvers) return [];
    const approvals = (await visibleAnswers(ctx, call)).filter(({ places }) => places);
    const holders = fillPlaces(
      approvers.places.length,
      approvals.map(({ places }) => places ?? []),
    );
    return approvers.places.map(({ team, role = null }, index) => ({
      ...(team === undefined ? { team: null, teamId: null } : teamIn(approvers, team)),
      role,
      filledBy: approvals[holders[index] ?? -1]?.answeredBy ?? null,
    }));
  }

  @FieldResolver(() => [Escalation], "The teams that are asked later, earliest first. Each then sees it too.")
  escalations(@Root() { approvers, createdAt, escalateAt }: CallOutline): Escalation[] {
    if (!approvers) return [];
    return approvers.escalations.map(({ team, afterSeconds }) => {
      const at = secondsAfter(createdAt, afterSeconds);
      return { ...teamIn(approvers, team), at, reached: escalateAt === null || at < escalateAt };
    });
  }

  @FieldResolver(() => Requester, "Who asked the agent.", OPTIONAL)
  requester(@Root() { id }: CallOutline, @Ctx() ctx: RequestContext): Promise<Requester | null> {
    return loadRequester(ctx, id);
  }

  @FieldResolver(() => String, `What they asked for, in ${MAX_USER_REQUEST} characters at most.`, {
    ...OPTIONAL,
    name: "userRequest",
  })
  async requestersWords(
    @Root() { id, turnId, userRequest }: CallOutline,
    @Ctx() ctx: RequestContext,
  ): Promise<string | null> {
    return turnId === null ? userRequest : ((await loadRequester(ctx, id))?.message ?? null);
  }

  @FieldResolver(
    () => [CallAddress],
    `Up to ${MAX_ADDRESSES_SHOWN} addresses in its input: first those from results, and last those from the request.`,
  )
  async addresses(@Root() call: CallOutline, @Ctx() ctx: RequestContext): Promise<CallAddress[]> {
    return call.ruleFacts?.origins.length ? addressesOf({ ...call, input: await loadInput(ctx, call) }) : [];
  }
}
