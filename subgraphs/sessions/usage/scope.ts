import { z } from "zod";
import {
  ArgsType,
  Check,
  checkRole,
  createdSession,
  DateTime,
  enumType,
  Field,
  ID,
  invalid,
  OPTIONAL,
  type RequestContext,
  type ValueOf,
} from "../../../schema";
import { sql, type Sql } from "../../../store";

const UsageScope = enumType(
  "UsageScope",
  "Whose sessions to add up. Those that the caller cannot see count too.",
  {
    me: "Those that the caller started.",
    installation: "The whole workspace's. For its owners only.",
    agent: "One agent's. For its administrators only.",
  },
);

@ArgsType()
export class UsageArgs {
  @Field(() => UsageScope, "Whose sessions.")
  scope!: ValueOf<typeof UsageScope>;

  @Field(() => ID, "The agent, exactly when the scope is AGENT.", OPTIONAL)
  agentId?: string | null;

  @Field(() => DateTime, "The start of the period.")
  since!: Date;

  @Field(() => DateTime, "Its end, exclusive. By default, now.", OPTIONAL)
  until?: Date | null;
}

@ArgsType()
export class DailyUsageArgs extends UsageArgs {
  @Field(() => String, "The time zone whose days count, such as Europe/Paris. By default, UTC.", OPTIONAL)
  @Check(z.string().refine(isTimeZone, "must be the name of a time zone, such as Europe/Paris"))
  timeZone?: string | null;
}

/** An offset is not taken, as PostgreSQL would read its sign the other way round. */
function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat("en", { timeZone });
    return /^[a-z]/i.test(timeZone);
  } catch {
    return false;
  }
}

export function dayOf(time: Sql, { timeZone }: DailyUsageArgs): Sql {
  return sql`(${time} AT TIME ZONE ${timeZone ?? "UTC"}::text)::date::text`;
}

export interface UsageRange {
  /** About a row of `sessions`. */
  sessions: Sql;
  during: (time: Sql) => Sql;
}

/** The field that calls this guards `agentId` with `@agentAccess`. */
export async function usageRange(
  ctx: RequestContext,
  { scope, agentId, since, until = null }: UsageArgs,
): Promise<UsageRange> {
  if (Boolean(agentId) !== (scope === "agent"))
    throw invalid({ path: "agentId", message: "goes with the scope agent, which needs it" });
  if (until && until < since) throw invalid({ path: "until", message: "must not be before since" });
  if (scope === "installation") await checkRole(ctx, "owner");
  const whose = {
    me: createdSession(ctx.caller),
    installation: sql`true`,
    agent: sql`sessions.agent_id = ${agentId}`,
  }[scope];
  return {
    sessions: sql`sessions.workspace_id = ${ctx.caller.workspaceId} AND ${whose}`,
    during: (time) => sql`${time} >= ${since} AND ${time} < coalesce(${until}::timestamptz, 'infinity')`,
  };
}
