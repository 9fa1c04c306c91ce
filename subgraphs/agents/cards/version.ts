import { Column, Entity, In, PrimaryGeneratedColumn } from "typeorm";
import { type Caller, DateTime, Field, ID, Int, listLoader, ObjectType, personId } from "../../../schema";
import { type Transaction } from "../../../store";
import { digestOf } from "../digest";
import { changedMeanwhile } from "../refusals";
import { Card } from "./card";

@Entity("agent_versions")
@ObjectType("An agent's card at one time. It never changes, and no session has it until it is released.")
export class AgentVersion {
  @PrimaryGeneratedColumn("uuid")
  @Field(() => ID, "Its id.")
  id!: string;

  @Column("uuid")
  workspaceId!: string;

  @Column("uuid")
  @Field(() => ID, "Its agent.")
  agentId!: string;

  @Column("integer")
  @Field(() => Int, "Which version it is, from 1.")
  versionNo!: number;

  @Column("jsonb")
  @Field(() => Card, "The card.")
  card!: Card;

  @Column("text")
  @Field(() => String, "The card's SHA-256, in hex.")
  contentSha256!: string;

  @Column("uuid")
  @Field(() => ID, "Who saved it.")
  createdBy!: string;

  @Column("timestamptz")
  @Field(() => DateTime, "When it was saved.")
  createdAt!: Date;
}

export const loadVersions = listLoader<AgentVersion>("agentId", (ids, { db }) =>
  db.repository(AgentVersion).find({ where: { agentId: In(ids) }, order: { versionNo: "ASC" } }),
);

function findLatest(tx: Transaction, agentId: string): Promise<AgentVersion | null> {
  return tx.repository(AgentVersion).findOne({ where: { agentId }, order: { versionNo: "DESC" } });
}

export async function assertLatestVersion(
  tx: Transaction,
  agentId: string,
  versionId: string,
): Promise<void> {
  const latest = await findLatest(tx, agentId);
  if (latest?.id !== versionId.toLowerCase())
    throw changedMeanwhile("The agent card", { version_id: latest?.id });
}

/** Adds a version unless the latest has this very card. The agent must be locked. */
export async function addVersion(
  tx: Transaction,
  caller: Caller,
  agentId: string,
  card: Card,
): Promise<AgentVersion | undefined> {
  const digest = digestOf(card);
  const latest = await findLatest(tx, agentId);
  if (latest?.contentSha256 === digest) return undefined;
  return tx.repository(AgentVersion).save({
    workspaceId: caller.workspaceId,
    agentId,
    versionNo: (latest?.versionNo ?? 0) + 1,
    card,
    contentSha256: digest,
    createdBy: personId(caller),
  });
}
