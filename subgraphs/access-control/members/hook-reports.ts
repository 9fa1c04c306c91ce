// Which coding agents have reported from a person's machines, so that an admin can see whose are gated.
import { DateTime, Field, listLoader, ObjectType, OPTIONAL, type RequestContext } from "../../../schema";
import { sql } from "../../../store";

const MOST_LISTED = 10;

@ObjectType("A version of a coding agent whose hook has reported. It is the client's own word.")
export class HookReport {
  @Field(() => String, "The agent's name, such as Claude Code.")
  program!: string;

  @Field(() => String, "Its version, where the hook could tell.", OPTIONAL)
  version!: string | null;

  @Field(() => DateTime, "When it last made a first call after a prompt.")
  reportedAt!: Date;

  userId!: string;
}

export const loadHookReports = listLoader<HookReport>(
  "userId",
  (ids) => sql`
    SELECT latest.* FROM users, LATERAL (
      SELECT user_id, program, nullif(version, '') AS version, reported_at FROM hook_reports
      WHERE user_id = users.id ORDER BY reported_at DESC LIMIT ${MOST_LISTED}) latest
    WHERE users.id = ANY(${ids}) ORDER BY reported_at DESC`,
);

/** An agent key is nobody's machine, so it leaves no report. */
export async function recordHookReport(
  { caller, store }: RequestContext,
  program: string,
  version?: string | null,
): Promise<void> {
  if (caller.userId === null) return;
  await store.run(sql`INSERT INTO hook_reports (workspace_id, user_id, program, version)
    VALUES (${caller.workspaceId}, ${caller.userId}, ${program}, ${version ?? ""})
    ON CONFLICT (user_id, program, version) DO UPDATE SET reported_at = now()`);
}
