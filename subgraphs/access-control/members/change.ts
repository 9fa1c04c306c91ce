import { IsNull, Not } from "typeorm";
import {
  type Caller,
  Field,
  ID,
  InputType,
  ObjectType,
  ApiError,
  type RequestContext,
  type Role,
} from "../../../schema";
import { sql, type Transaction } from "../../../store";
import { revokeInvites } from "../invites/revoke";
import { revokeLeaversKeys } from "../keys/revoke";
import { User } from "../people/user";
import { MutationInput, write, Written } from "../receipts/write";
import { findMember, protectOwners } from "./guards";
import type { AuditAction } from "../audit/actions";

@InputType("A member of the workspace.")
export class MemberInput extends MutationInput {
  @Field(() => ID, "Their id.")
  userId!: string;
}

@ObjectType("A member after a change.")
export class MemberPayload extends Written {
  @Field(() => User, "The member as they are now.")
  member!: User;
}

interface MemberState {
  role: Role;
  disabled: boolean;
}

async function assertAnotherOwner(tx: Transaction, { id, workspaceId }: User): Promise<void> {
  const other = await tx
    .repository(User)
    .existsBy({ workspaceId, role: "owner", disabledAt: IsNull(), id: Not(id) });
  if (!other) throw new ApiError("LAST_OWNER", "This would leave the workspace with no owner.");
}

async function assertMayChange(
  tx: Transaction,
  caller: Caller,
  userId: string,
  wanted: Partial<MemberState>,
): Promise<void> {
  const member = await findMember(tx, caller, userId);
  const { role = member.role, disabled = false } = wanted;
  if (member.id === caller.userId) {
    throw new ApiError(
      "SELF_PROTECTED",
      "You cannot change your own role, or disable yourself. Ask another owner or admin.",
    );
  }
  protectOwners(caller, member.role, role);
  if (member.role === "owner" && (disabled || role !== "owner")) await assertAnotherOwner(tx, member);
}

/** Nothing that was issued under the old role may give more than the new one would. */
async function withdrawAccess(
  tx: Transaction,
  userId: string,
  { role, disabled }: MemberState,
): Promise<void> {
  // A link made for a member would otherwise open the owner's account that it has become.
  tx.enqueue(sql`DELETE FROM password_resets WHERE ${userId} IN (user_id, created_by)`);
  if (disabled || role === "member") revokeInvites(tx, sql`created_by = ${userId}`);
  else if (role === "admin") revokeInvites(tx, sql`created_by = ${userId} AND role = 'owner'`);
  if (!disabled) return;
  tx.enqueue(sql`DELETE FROM logins WHERE user_id = ${userId}`);
  await revokeLeaversKeys(tx, userId);
}

export async function changeMember(
  ctx: RequestContext,
  operation: AuditAction,
  input: MemberInput,
  wanted: Partial<MemberState>,
): Promise<MemberPayload> {
  const { id: userId } = await findMember(ctx.store, ctx.caller, input.userId);
  const precondition = (tx: Transaction) => assertMayChange(tx, ctx.caller, userId, wanted);
  const change = { operation, target: { userId }, input, detail: {}, precondition };
  const { receiptId } = await write(ctx, change, async (tx, receipt) => {
    const member = await findMember(tx, ctx.caller, userId);
    const before = { role: member.role, disabled: member.disabledAt !== null };
    const next = { ...before, ...wanted };
    receipt.unchanged = next.role === before.role && next.disabled === before.disabled;
    if (receipt.unchanged) return {};

    tx.enqueue(sql`
      UPDATE users SET role = ${next.role}, disabled_at = CASE WHEN ${next.disabled} THEN coalesce(disabled_at, now()) END
      WHERE id = ${userId}`);
    await withdrawAccess(tx, userId, next);
    receipt.detail = {
      email: member.email,
      ...(wanted.role && { role: next.role, previousRole: before.role }),
    };
    return next;
  });
  return { receiptId, member: await findMember(ctx.store, ctx.caller, userId) };
}
