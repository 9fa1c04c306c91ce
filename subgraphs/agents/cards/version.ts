import { Column, Entity, PrimaryGeneratedColumn } from "typeorm";
import { type Caller, DateTime, Field, ID, Int, listLoader, ObjectType } from "../../../schema";
import { json, sql, type Transaction } from "../../../store";
import { digestOf } from "../digest";
import { Card } from "./card";

@Entity("agent_versions")
@ObjectType("An agent's card at one time. It never changes, and no session has it until it is released.")
export class AgentVersion {
  @PrimaryGeneratedColumn("uuid")
  @Field(() => ID, "Its id.")
  id!: string;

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

export const loadVersions = listLoader<AgentVersion>(
  "agentId",
  (ids) => sql`SELECT * FROM agent_versions WHERE agent_id = ANY(${ids}) ORDER BY version_no`,
);

/** Adds a version unless the latest has this very card. The agent must be locked. */
export async function addVersion(
  tx: Transaction,
  caller: Caller,
  agentId: string,
  card: Card,
): Promise<AgentVersion | undefined> {
  const digest = digestOf(card);
  const latest = await tx.first<AgentVersion>(
    sql`SELECT * FROM agent_versions WHERE agent_id = ${agentId} ORDER BY version_no DESC LIMIT 1`,
  );
  if (latest?.contentSha256 === digest) return undefined;
  return tx.one(sql`INSERT INTO agent_versions (workspace_id, agent_id, version_no, card, content_sha256, created_by)
    VALUES (${caller.workspaceId}, ${agentId}, ${(latest?.versionNo ?? 0) + 1}, ${json(card)}, ${digest}, ${caller.userId})
    RETURNING *`);
}
