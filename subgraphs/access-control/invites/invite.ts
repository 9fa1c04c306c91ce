import { Column, Entity, PrimaryGeneratedColumn } from "typeorm";
import { DateTime, enumType, Field, ID, ObjectType, Role, type ValueOf } from "../../../schema";
import { sql } from "../../../store";

export const InviteStatus = enumType("InviteStatus", "What has become of an invite.", {
  pending: "It can be accepted.",
  accepted: "The person has joined.",
  revoked: "It was withdrawn, or replaced by a newer one.",
  expired: "It was not accepted in time.",
});
export type InviteStatus = ValueOf<typeof InviteStatus>;

/** The status of a row of `invites`. */
export const inviteStatus = sql`CASE WHEN accepted_at IS NOT NULL THEN 'accepted'
  WHEN revoked_at IS NOT NULL THEN 'revoked' WHEN expires_at <= now() THEN 'expired' ELSE 'pending' END`;

export const selectInvites = sql`SELECT *, ${inviteStatus} AS status FROM invites`;

@Entity("invites")
@ObjectType("An offer to join the workspace. Its token is shown once, when it is made.")
export class Invite {
  @PrimaryGeneratedColumn("uuid")
  @Field(() => ID, "Its id.")
  id!: string;

  @Column("uuid")
  workspaceId!: string;

  @Column("text")
  @Field(() => String, "Whom it is for.")
  email!: string;

  @Column("text")
  @Field(() => Role, "The role that they get.")
  role!: Role;

  @Field(() => InviteStatus, "What has become of it.")
  status!: InviteStatus;

  @Column("bytea")
  tokenHash!: Buffer;

  @Column("uuid")
  createdBy!: string;

  @Column("timestamptz")
  @Field(() => DateTime, "When it was made.")
  createdAt!: Date;

  @Column("timestamptz")
  @Field(() => DateTime, "When it can no longer be accepted.")
  expiresAt!: Date;

  @Column("timestamptz", { nullable: true })
  acceptedAt!: Date | null;

  @Column("timestamptz", { nullable: true })
  revokedAt!: Date | null;
}
