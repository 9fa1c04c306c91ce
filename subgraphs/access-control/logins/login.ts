import {
  DateTime,
  Field,
  ID,
  ObjectType,
  type RequestContext,
  Role,
  Scope,
  scopesOfRole,
} from "../../../schema";
import type { User } from "../people/user";
import { loadWorkspace } from "../workspaces/workspace";

@ObjectType("A login that has just begun.")
export class Login {
  @Field(() => ID, "The person's id.")
  userId!: string;

  @Field(() => ID, "Their workspace.")
  workspaceId!: string;

  @Field(() => Role, "Their role.")
  role!: Role;

  @Field(() => [Scope], "The scopes of that role.")
  scopes!: Scope[];

  @Field(() => DateTime, "When it ends. Use renews a login by password, and never one by single sign-on.")
  expiresAt!: Date;

  @Field(() => Boolean, "Whether owners and admins see every session that starts now. Tell the person so.")
  oversight!: boolean;
}

export async function loginOf(
  ctx: RequestContext,
  { id, workspaceId, role }: User,
  expiresAt: Date,
): Promise<Login> {
  const { oversight } = await loadWorkspace(ctx, workspaceId);
  return { userId: id, workspaceId, role, scopes: scopesOfRole(role), expiresAt, oversight };
}
