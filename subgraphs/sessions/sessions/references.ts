import { AgentAccess, Field, ID, Key, ObjectType, type RequestContext } from "../../../schema";
import { loadUser } from "../../access-control";

@ObjectType("An AI agent that a team is responsible for.", { name: "Agent" })
@Key()
@AgentAccess("information")
export class AgentReference {
  @Field(() => ID, "Its id.")
  id!: string;
}

@ObjectType("The person who started a session or sent a turn.")
export class Author {
  @Field(() => ID, "Their id.")
  userId!: string;

  @Field(() => String, "Their name.")
  displayName!: string;
}

export async function loadAuthor(ctx: RequestContext, userId: string | null): Promise<Author | null> {
  const user = userId === null ? null : await loadUser(ctx, userId);
  return user && { userId: user.id, displayName: user.displayName };
}
