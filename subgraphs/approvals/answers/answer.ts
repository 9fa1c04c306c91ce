import { Column, Entity, PrimaryGeneratedColumn } from "typeorm";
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
import { sql } from "../../../store";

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

  /** For an approval under a team's rule: the places that its giver could fill at the time, by their index. */
  @Column("integer", { array: true, nullable: true }) places!: number[] | null;
  @Column("uuid") callId!: string;
  @Column("uuid", { nullable: true }) receiptId!: string | null;
}

export const loadAnswers = listLoader<Answer>(
  "callId",
  (ids) => sql`SELECT * FROM answers WHERE call_id = ANY(${ids}) ORDER BY created_at`,
);
