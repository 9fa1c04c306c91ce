import { z } from "zod";
import {
  ByCredential,
  Check,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Input,
  InputType,
  Int,
  invalid,
  Mutation,
  notFound,
  ObjectType,
  OPTIONAL,
  ApiError,
  type RequestContext,
  Resolver,
  Root,
  SessionAccess,
  sessionRefusal,
} from "../../../schema";
import { isUuid, raw, sql, topics, type Transaction } from "../../../store";
import { loadTeam, loadUser, MutationInput, Person, write, Written } from "../../access-control";
import { changeSession } from "../sessions/locked-session";
import { Session, type SessionOutline } from "../sessions/session";
import { shareHooks } from "./hooks";
import { loadShare, Share, ShareScope } from "./share";

const ids = z
  .array(z.string().trim().toLowerCase())
  .max(200)
  .transform((list) => [...new Set(list)]);

@InputType("Who is to see a session.")
class ShareSessionInput extends MutationInput {
  @Field(() => ID, "The session.")
  sessionId!: string;

  @Field(() => ShareScope, "How widely.")
  scope!: ShareScope;

  @Field(() => [ID], "The people: 200 at most. PEOPLE needs them, and no other scope takes them.", OPTIONAL)
  @Check(ids)
  userIds?: string[] | null;

  @Field(() => [ID], "The teams: 200 at most. TEAM needs them, and no other scope takes them.", OPTIONAL)
  @Check(ids)
  teamIds?: string[] | null;

  @Field(() => Int, "The share's `revision` when the caller read it.", OPTIONAL)
  expectedRevision?: number | null;
}

@ObjectType("A share after a change.")
class SharePayload extends Written {
  @Field(() => Share, "The share as it is now.")
  share!: Share | null;
}

@ObjectType("A team that a share names.")
class SharedTeam {
  @Field(() => ID, "Its id.") id!: string;
  @Field(() => String, "Its name.") name!: string;
}

function namedIds(input: ShareSessionInput, path: "userIds" | "teamIds", scope: ShareScope): string[] {
  const named = input[path] ?? [];
  if (named.length > 0 !== (input.scope === scope)) {
    throw invalid({
      path,
      message:
        input.scope === scope
          ? `must not be empty for the scope ${scope}`
          : `go only with the scope ${scope}`,
    });
  }
  return named;
}

async function assertAllExist(
  tx: Transaction,
  workspaceId: string,
  table: "users" | "teams",
  named: string[],
): Promise<void> {
  const found = await tx.rows(
    sql`SELECT FROM ${raw(table)} WHERE workspace_id = ${workspaceId} AND id = ANY(${named.filter(isUuid)})`,
  );
  if (found.length < named.length) throw notFound(table === "users" ? "member" : "team");
}

@Resolver(() => Session)
export class SessionShareResolver {
  @FieldResolver(() => Share, "Who sees it.")
  share(@Root() { id }: SessionOutline, @Ctx() ctx: RequestContext): Promise<Share | null> {
    return loadShare(ctx, id);
  }

  @FieldResolver(() => Boolean, "Whether the caller may change who sees it.")
  async viewerCanShare(@Root() { id }: SessionOutline, @Ctx() ctx: RequestContext): Promise<boolean> {
    return ctx.caller.kind === "login" && !(await sessionRefusal(ctx, "share", id));
  }
}

@Resolver(() => Share)
export class ShareResolver {
  @FieldResolver(() => [Person], "The people of `userIds`, by name.")
  async people(@Root() { userIds }: Share, @Ctx() ctx: RequestContext): Promise<Person[]> {
    return (await Promise.all(userIds.map((id) => loadUser(ctx, id)))).filter((user) => user !== null);
  }

  @FieldResolver(() => [SharedTeam], "The teams of `teamIds` that still exist, by name.")
  async teams(@Root() { teamIds }: Share, @Ctx() ctx: RequestContext): Promise<SharedTeam[]> {
    return (await Promise.all(teamIds.map((id) => loadTeam(ctx, id)))).filter((team) => team !== null);
  }

  @Mutation(() => SharePayload, "Changes who sees a session. The streams of those who lose sight of it end.")
  @ByCredential("login")
  @SessionAccess("share", { id: "input.sessionId" })
  async shareSession(
    @Input(() => ShareSessionInput) input: ShareSessionInput,
    @Ctx() ctx: RequestContext,
  ): Promise<SharePayload> {
    const { workspaceId, userId } = ctx.caller;
    const { sessionId, scope, expectedRevision = null } = input;
    const userIds = namedIds(input, "userIds", "people");
    const teamIds = namedIds(input, "teamIds", "team");
    const change = {
      operation: "share_session",
      target: { sessionId },
      input,
      detail: { scope, userIds, teamIds },
    } as const;
    const { receiptId } = await write(ctx, change, (tx, receipt) =>
      changeSession(tx, { workspaceId, sessionId }, async (session) => {
        const { row } = session;
        if ((expectedRevision ?? row.shareRevision) !== row.shareRevision) {
          throw new ApiError(
            "REVISION_CONFLICT",
            `The share has changed, and is now at revision ${row.shareRevision}.`,
          );
        }
        await assertAllExist(tx, workspaceId, "users", userIds);
        await assertAllExist(tx, workspaceId, "teams", teamIds);
        const changed = await tx.first<{ revision: number }>(sql`
          UPDATE sessions SET share_scope = ${scope}, share_user_ids = ${userIds}, share_team_ids = ${teamIds},
            share_revision = share_revision + 1, share_updated_by = ${userId}, share_updated_at = now()
          WHERE id = ${sessionId} AND (share_scope, share_user_ids, share_team_ids) <> (${scope}, ${userIds}::uuid[], ${teamIds}::uuid[])
          RETURNING share_revision AS revision`);
        receipt.unchanged = !changed;
        if (changed) for (const hook of shareHooks) hook(session);
        tx.wake(topics.session(row.id));
        tx.wake(topics.inbox(workspaceId));
        return { scope, ...changed };
      }),
    );
    return { receiptId, share: await loadShare(ctx, sessionId) };
  }
}
