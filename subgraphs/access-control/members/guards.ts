// The rules between the person who acts and the person acted on, which no directive can state.
import {
  type Caller,
  credentialIsLive,
  forbidden,
  notFound,
  ApiError,
  type Role,
  roleOf,
  unauthorized,
} from "../../../schema";
import { type Queryable, sql, type Transaction, uuidOrNull } from "../../../store";
import type { User } from "../people/user";

export async function findMember(db: Queryable, { workspaceId }: Caller, userId: string): Promise<User> {
  const member = await db.first<User>(
    sql`SELECT * FROM users WHERE id = ${uuidOrNull(userId)} AND workspace_id = ${workspaceId}`,
  );
  if (!member) throw notFound("member");
  return member;
}

export function assertEnabled(member: User): void {
  if (member.disabledAt) throw new ApiError("BAD_REQUEST", `${member.email} is disabled. Enable them first.`);
}

/** `roles` are those that the change takes away or gives. */
export function protectOwners(caller: Caller, ...roles: Role[]): void {
  if (roles.includes("owner") && caller.role !== "owner") {
    throw new ApiError("OWNER_PROTECTED", "Only an owner may make an owner, or change one.");
  }
}

/**
 * For a change that hands out or takes away access. The directives ran before the workspace's lock was
 * taken, and the caller may have been demoted or disabled while they waited for it.
 */
export async function assertCallerUnchanged(tx: Transaction, caller: Caller): Promise<void> {
  const { live, role } = await tx.one<{ live: boolean; role: Role }>(
    sql`SELECT ${credentialIsLive(caller)} AS live, ${roleOf(caller)} AS role`,
  );
  if (!live) throw unauthorized();
  if (role !== caller.role) throw forbidden("role", "Your role has just changed, so this was not done.");
}
