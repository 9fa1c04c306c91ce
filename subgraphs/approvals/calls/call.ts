import { Column, Entity, PrimaryColumn } from "typeorm";
import type { Decision, Effects, Permission, Rules } from "../../../policy";
import type { CallState, DenialCause } from "../../sessions";
import type { Approvers } from "../team-rules/approvers";
import type { RuleFacts } from "../team-rules/rule-facts";
import type { PendingMask, Redaction } from "./masking";
import type { QuestionAnswer } from "./questions";
import type { RequestKind } from "./request-kind";
import type { CallResult } from "./result";

/** The record of one tool call. A call that asked is also a request, under the same id. */
@Entity("calls")
export class Call {
  @PrimaryColumn("uuid") id!: string;
  @Column("uuid") workspaceId!: string;
  @Column("uuid") sessionId!: string;
  @Column("integer", { nullable: true }) turnId!: number | null;
  @Column("integer", { nullable: true }) attemptNumber!: number | null;
  /** The agent's own id for it. */
  @Column("text") toolUseId!: string;
  @Column("text") kind!: RequestKind;
  @Column("text") tool!: string;
  @Column("json") input!: Record<string, unknown>;
  /** Stays with the session, so that readers of the audit log cannot guess an input from its digest. */
  @Column("text") inputSalt!: string;
  @Column("text") inputDigest!: string;
  /** Set once the input is no longer the exact one. Its effects and rules are then gone too. */
  @Column("text", { nullable: true }) redaction!: Redaction | null;
  /** What takes the place of its secrets when it ends. */
  @Column("json", { nullable: true }) masked!: PendingMask | null;
  /** For a hosted model alone, while the turn runs: what was masked or not recorded. */
  @Column("json", { nullable: true }) exact!: Partial<Pick<Call, "input" | "result">> | null;

  // All that `decide` was given, and what it said.
  @Column("json") effects!: Effects;
  @Column("json") rules!: Rules;
  @Column("text") verdict!: Permission;
  @Column("text") rule!: string;
  @Column("text") reason!: string;
  @Column("jsonb", { nullable: true }) span!: NonNullable<Decision["span"]> | null;
  @Column("text") summary!: string;
  /** 0 for a call that never asked. */
  @Column("integer") approvalsNeeded!: number;
  @Column("boolean") rememberable!: boolean;
  /** Whether it counts as an achievement once it is executed. */
  @Column("boolean") achieves!: boolean;
  /** For a command of a confined session: whether it runs inside the walls. */
  @Column("boolean", { nullable: true }) confined!: boolean | null;
  /** Whether a watching session let it through in place of asking. */
  @Column("boolean") wouldAsk!: boolean;
  /** Whether its request is also put in its creator's terminal, and takes an answer from there. */
  @Column("boolean") inTerminal!: boolean;
  @Column("text", { nullable: true }) linkPath!: string | null;

  /** Null for a call from before team rules. */
  @Column("json", { nullable: true }) ruleFacts!: RuleFacts | null;
  /** The team's rules that gave its verdict, and the watched ones that would have changed it. */
  @Column("text", { array: true, nullable: true }) teamRuleIds!: string[] | null;
  @Column("text", { array: true, nullable: true }) watchedRuleIds!: string[] | null;
  /** The person's own words, for a request of an attached session. */
  @Column("json", { nullable: true }) userRequest!: string | null;
  /** Set when a team's rule asks. The next three follow from it, as the request ages. */
  @Column("json", { nullable: true }) approvers!: Approvers | null;
  @Column("uuid", { array: true, nullable: true }) approverTeamIds!: string[] | null;
  @Column("boolean", { nullable: true }) adminsApprove!: boolean | null;
  @Column("timestamptz", { nullable: true }) escalateAt!: Date | null;

  @Column("text") state!: CallState;
  @Column("text", { nullable: true }) cause!: DenialCause | null;
  /** The one attempt that started it. */
  @Column("text", { nullable: true }) runnerAttempt!: string | null;
  @Column("json", { nullable: true }) answers!: QuestionAnswer[] | null;
  /** The receipts of its approvals, which succeed when it starts. */
  @Column("uuid", { array: true }) answerReceiptIds!: string[];
  @Column("json", { nullable: true }) result!: CallResult | null;

  @Column("timestamptz", { nullable: true }) expiresAt!: Date | null;
  @Column("timestamptz", { nullable: true }) autoApproveAt!: Date | null;
  /** When an attached runner counts as vanished. A hosted one has its turn's lease instead. */
  @Column("timestamptz", { nullable: true }) runDeadline!: Date | null;
  @Column("timestamptz") createdAt!: Date;
  @Column("timestamptz", { nullable: true }) decidedAt!: Date | null;
  @Column("timestamptz", { nullable: true }) startedAt!: Date | null;
  @Column("timestamptz", { nullable: true }) finishedAt!: Date | null;
}

/** A call read under its session's lock, with the database's time of that reading. */
export type LockedCall = Call & { now: Date };

export function hasAsked(call: Call): boolean {
  return call.approvalsNeeded > 0;
}
