import { type Actor, Field, ID, ObjectType, ApiError, Role } from "../../../schema";
import { sql, type Transaction } from "../../../store";
import { Workspace } from "../workspaces/workspace";
import type { User } from "./user";

@ObjectType("A person who has just joined a workspace.")
export class Joined {
  @Field(() => ID, "Their id.")
  userId!: string;

  @Field(() => Workspace, "The workspace.")
  workspace!: Workspace;

  @Field(() => Role, "Their role in it.")
  role!: Role;
}

type NewUser = Pick<User, "workspaceId" | "email" | "displayName" | "passwordHash" | "role">;

/** An email belongs to one workspace, since logging in names no workspace. */
export function emailTaken(): ApiError {
  return new ApiError("ALREADY_EXISTS", "This email address has an account already.");
}

export async function insertUser(
  tx: Transaction,
  { workspaceId, email, displayName, passwordHash, role }: NewUser,
): Promise<User> {
  const user = await tx.first<User>(sql`
    INSERT INTO users (workspace_id, email, display_name, password_hash, role)
    VALUES (${workspaceId}, ${email}, ${displayName}, ${passwordHash}, ${role})
    ON CONFLICT (email) DO NOTHING RETURNING *`);
  if (!user) throw emailTaken();
  return user;
}

/** For what a person does before they have a credential. */
export function actorOfUser({ id, displayName }: User): Actor {
  return { principal: { kind: "user", id }, actorUserId: id, agentId: null, displayName };
}
