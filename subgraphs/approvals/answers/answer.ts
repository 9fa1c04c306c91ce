import { randomUUID } from "node:crypto";
import { Column, Entity, In, PrimaryGeneratedColumn } from "typeorm";
import {
  Actor,
  Channel,
  DateTime,
  enumType,
  Field,
  ID,
  listLoader,
  ObjectType,
  OPTIONAL,
  type ValueOf,
} from "../../../schema";
import { json, sql } from "../../../store";
import type { LockedSession } from "../../sessions";
import { type Call, type LockedCall, secondsAfter } from "../calls/call";
import { moveCall } from "../calls/move-call";

export const AnswerDecision = enumType("Decision", "An answer to a request.", {
  allow: "Let the call run.",
  deny: "Refuse it.",
});
export type AnswerDecision = ValueOf<typeof AnswerDecision>;

@Entity("answers")
@ObjectType("One answer to a request.")
export class Answer {
  @PrimaryGeneratedColumn("uuid")
  @Field(() => ID, "Its id.")
  id!: string;

  @Column("text")
  @Field(() => AnswerDecision, "What it says.")
  decision!: AnswerDecision;

  @Column("text", { nullable: true })
  @Field(() => String, "The reason that came with it.", OPTIONAL)
  reason!: string | null;

  @Column("jsonb")
  @Field(() => Actor, "Who gave it. At the end of a countdown, the policy.")
  answeredBy!: Actor;

  @Column("text", { nullable: true })
  @Field(() => Channel, "How it was given. Null for the policy's.", OPTIONAL)
  surface!: Channel | null;

  @Column("timestamptz")
  @Field(() => DateTime, "When it was given.")
  createdAt!: Date;

  @Column("uuid") callId!: string;
  @Column("uuid", { nullable: true }) receiptId!: string | null;
}

export const loadAnswers = listLoader<Answer>("callId", (ids, { db }) =>
  db.repository(Answer).find({ where: { callId: In(ids) }, order: { createdAt: "ASC" } }),
);

/** Returns the answer's id. */
export async function recordAnswer(
  { tx }: LockedSession,
  call: LockedCall,
  answer: Omit<Answer, "id" | "callId" | "createdAt">,
): Promise<string> {
  const id = randomUUID();
  tx.enqueue(sql`
    INSERT INTO answers (id, workspace_id, call_id, decision, reason, answered_by, surface, receipt_id, created_at)
    VALUES (${id}, ${call.workspaceId}, ${call.id}, ${answer.decision}, ${answer.reason}, ${json(answer.answeredBy)},
      ${answer.surface}, ${answer.receiptId}, ${call.now})`);
  return id;
}

/** The approval then has as long to be started as the request had to be answered. */
export function approveCall(
  session: LockedSession,
  call: LockedCall,
  actor: Actor,
  changes: Partial<Pick<Call, "answers" | "answerReceiptIds">> = {},
): Promise<LockedCall> {
  const lifeSeconds = (Number(call.expiresAt) - Number(call.createdAt)) / 1000;
  return moveCall(session, call, "approve", actor, {
    ...changes,
    expiresAt: secondsAfter(call.now, lifeSeconds),
  });
}
