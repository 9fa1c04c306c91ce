import { Column, Entity, PrimaryGeneratedColumn } from "typeorm";
import { DateTime, enumType, Field, ID, Int, ObjectType, OPTIONAL, type ValueOf } from "../../../schema";

export const NoticeEvent = enumType("NoticeEvent", "What a notice tells of.", {
  request_opened: "A request waits.",
  request_closed: "A request has ended. Only signed webhooks are told.",
  test: "Someone asked for a test.",
});
export type NoticeEvent = ValueOf<typeof NoticeEvent>;

export const NoticeState = enumType("NoticeState", "How far a notice has got.", {
  pending: "It waits for its first attempt, or for another.",
  delivered: "The receiver has accepted it.",
  failed: "It was not accepted, and is not tried again.",
  dropped: "By the time it could be sent, it was no longer for this receiver.",
});
export type NoticeState = ValueOf<typeof NoticeState>;

export type Outcome = "approved" | "denied" | "expired" | "cancelled" | "refused";

/** A row of the outbox, which stays as a line of the delivery log. Its text is made when it is sent. */
@Entity("notices")
@ObjectType("One notice to one receiver, and how its delivery went.")
export class Notice {
  @PrimaryGeneratedColumn("uuid")
  @Field(() => ID, "Its id, which a signed webhook gets as `webhook-id` on every attempt.")
  id!: string;

  @Column("uuid")
  workspaceId!: string;

  @Column("uuid")
  receiverId!: string;

  @Column("text")
  @Field(() => NoticeEvent, "What it tells of.")
  event!: NoticeEvent;

  @Column("uuid", { nullable: true })
  @Field(() => ID, "The request that it is about.", { ...OPTIONAL, name: "requestId" })
  callId!: string | null;

  /** How the request ended. The call may have moved on since. */
  @Column("text", { nullable: true })
  outcome!: Outcome | null;

  @Column("text")
  @Field(() => NoticeState, "How far it has got.")
  state!: NoticeState;

  @Column("integer")
  @Field(() => Int, "How many times it has been tried.")
  attempts!: number;

  @Column("integer", { nullable: true })
  @Field(() => Int, "The HTTP status that answered the last attempt.", OPTIONAL)
  responseStatus!: number | null;

  @Column("text", { nullable: true })
  @Field(() => String, "Why it has not been delivered, in plain words.", OPTIONAL)
  problem!: string | null;

  @Column("timestamptz")
  @Field(() => DateTime, "When the thing that it tells of happened.")
  createdAt!: Date;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When it was last tried.", OPTIONAL)
  lastAttemptAt!: Date | null;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "The earliest time of its next attempt, while it is pending.", OPTIONAL)
  nextAttemptAt!: Date | null;
}
