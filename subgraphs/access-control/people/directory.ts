import { z } from "zod";
import {
  Args,
  ArgsType,
  Check,
  contains,
  Ctx,
  Field,
  ID,
  ObjectType,
  OPTIONAL,
  Query,
  type RequestContext,
  Resolver,
  Scoped,
} from "../../../schema";
import { isUuid, sql } from "../../../store";
import { Team } from "../teams/team";

const MAX_MATCHES = 100;

@ArgsType()
class DirectoryArgs {
  @Field(() => String, "Text in the name or email address, in any letter case.", OPTIONAL)
  q?: string | null;

  @Field(() => [ID], "Only these people and teams, such as those that a share names.", OPTIONAL)
  @Check(z.array(z.string()).max(MAX_MATCHES, `must be at most ${MAX_MATCHES} ids`))
  ids?: string[] | null;
}

@ObjectType("A person, as any member may see them.")
class DirectoryUser {
  @Field(() => ID, "Their id.")
  id!: string;

  @Field(() => String, "Their name.")
  displayName!: string;

  @Field(() => String, "Their email address.")
  email!: string;
}

@ObjectType("People and teams to assign or share with.")
class Directory {
  @Field(() => [DirectoryUser], `The first ${MAX_MATCHES} people by name, without those who are disabled.`)
  users!: DirectoryUser[];

  @Field(() => [Team], `The first ${MAX_MATCHES} teams by name, without the holding team.`)
  teams!: Team[];
}

@Resolver()
export class DirectoryResolver {
  @Query(() => Directory, "Looks up people and teams by name.")
  @Scoped("workspace:manage")
  async directory(
    @Args(() => DirectoryArgs) { q, ids }: DirectoryArgs,
    @Ctx() ctx: RequestContext,
  ): Promise<Directory> {
    const wanted = sql`workspace_id = ${ctx.caller.workspaceId} AND ${ids ? sql`id = ANY(${ids.filter(isUuid)})` : sql`true`}`;
    return {
      users: await ctx.store.rows(sql`
        SELECT id, display_name, email FROM users
        WHERE ${wanted} AND disabled_at IS NULL AND ${contains(q, "display_name", "email")}
        ORDER BY lower(display_name), email LIMIT ${MAX_MATCHES}`),
      teams: await ctx.store.rows(sql`
        SELECT * FROM teams WHERE ${wanted} AND NOT holding AND ${contains(q, "name")}
        ORDER BY lower(name) LIMIT ${MAX_MATCHES}`),
    };
  }
}
