import { Column, Entity, PrimaryColumn } from "typeorm";
import {
  Channel,
  DateTime,
  enumType,
  Field,
  ID,
  notFound,
  ObjectType,
  OPTIONAL,
  type ValueOf,
} from "../../../schema";
import { type Queryable } from "../../../store";

export const TurnStatus = enumType("TurnStatus", "How far a turn has got.", {
  queued: "It waits for a worker, or for an earlier turn.",
  running: "The agent is at work.",
  needs_input: "The agent waits for an answer.",
  completed: "The agent has replied. Some of its calls may have failed or been denied.",
  failed: "The engine failed.",
  interrupted: "Someone stopped it.",
  cancelled: "Its session ended before it started.",
  outcome_unknown: "Worker after worker was lost while running it.",
});
export type TurnStatus = ValueOf<typeof TurnStatus>;

@Entity("turns")
@ObjectType("One message to a hosted agent, and its work on it.")
export class Turn {
  @PrimaryColumn("uuid")
  @Field(() => ID, "Its session.")
  sessionId!: string;

  @PrimaryColumn("integer")
  @Field(() => ID, "Its number in that session, from 1.", { name: "turnId" })
  id!: number;

  @Column("text")
  @Field(() => String, "What the agent was told.")
  message!: string;

  @Column("text")
  @Field(() => Channel, "How it was sent.")
  channel!: Channel;

  @Column("text", { nullable: true })
  @Field(() => String, "Why it ended.", OPTIONAL)
  terminalReason!: string | null;

  @Column("timestamptz")
  @Field(() => DateTime, "When it was sent.")
  createdAt!: Date;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When a worker first took it.", OPTIONAL)
  startedAt!: Date | null;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When it ended.", OPTIONAL)
  endedAt!: Date | null;

  @Column("text") state!: Exclude<TurnStatus, "needs_input">;
  @Column("uuid", { nullable: true }) sentByUserId!: string | null;
  @Column("uuid", { nullable: true }) sentByKeyId!: string | null;
  @Column("uuid") receiptId!: string;
  /** How often it has been claimed. */
  @Column("integer") attempts!: number;
  @Column("boolean") interrupted!: boolean;
  @Column("uuid", { array: true }) interruptReceiptIds!: string[];
  @Column("json", { nullable: true }) resultText!: string | null;
  /** For the model alone, where the message or the reply was masked. They go when the session ends. */
  @Column("text", { nullable: true }) exactMessage!: string | null;
  @Column("json", { nullable: true }) exactResultText!: string | null;
  @Column("integer") inputTokens!: number;
  @Column("integer") outputTokens!: number;
  @Column("numeric", { nullable: true }) costUsd!: string | null;
}

export function isFailure(outcome: TurnStatus): boolean {
  return outcome === "failed" || outcome === "outcome_unknown";
}

export function resultSubtype(outcome: TurnStatus): string {
  return outcome === "completed" ? "success" : "error_during_execution";
}

export function attemptId(attemptNumber: number | null): string | null {
  return attemptNumber === null ? null : `att_${String(attemptNumber).padStart(2, "0")}`;
}

export async function findTurn(db: Queryable, sessionId: string, turnId: string): Promise<Turn> {
  const turn =
    /^[1-9]\d{0,8}$/.test(turnId) && (await db.repository(Turn).findOneBy({ sessionId, id: Number(turnId) }));
  if (!turn) throw notFound("turn");
  return turn;
}
