import { Column, Entity, PrimaryColumn } from "typeorm";
import { enumType, type ValueOf } from "../../../schema";

export const ReceiverKind = enumType("ReceiverKind", "How notices reach a receiver.", {
  signed: "A webhook that gets JSON, signed by the Standard Webhooks scheme.",
  slack: "A Slack incoming webhook.",
  web_push: "One person's browser or phone.",
});
export type ReceiverKind = ValueOf<typeof ReceiverKind>;

/** Where notices go: a webhook of the workspace or of a team, or the browser behind one login. */
@Entity("receivers")
export class Receiver {
  @PrimaryColumn("uuid") id!: string;
  @Column("uuid") workspaceId!: string;
  @Column("text") kind!: ReceiverKind;
  @Column("text") name!: string;
  @Column("uuid", { nullable: true }) teamId!: string | null;
  /** A browser's subscription ends with its login, so logging out silences it. */
  @Column("uuid", { nullable: true }) loginId!: string | null;
  /** A secret, its host included: whoever knows it can post there. */
  @Column("text") url!: string;
  /** What a webhook is signed with, or a browser's `auth`. */
  @Column("text", { nullable: true }) secret!: string | null;
  /** A browser's `p256dh`. */
  @Column("text", { nullable: true }) publicKey!: string | null;
  /** Nothing is sent to it before this: a delivery is under way, or it has asked for a pause. */
  @Column("timestamptz") readyAt!: Date;
  @Column("timestamptz") createdAt!: Date;
}
