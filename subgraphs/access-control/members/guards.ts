// The rules between the person who acts and the person acted on, which no directive can state.
import { ApiError, type Caller, notFound, type Role } from "../../../schema";
import { idIs, type Queryable } from "../../../store";
import { User } from "../people/user";

export async function findMember(db: Queryable, { workspaceId }: Caller, userId: string): Promise<User> {
  const member = await db.repository(User).findOneBy({ id: idIs(userId), workspaceId });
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
