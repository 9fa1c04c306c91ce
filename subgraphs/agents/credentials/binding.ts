import { Column, Entity, PrimaryGeneratedColumn } from "typeorm";
import {
  AgentAccess,
  DateTime,
  Field,
  ID,
  Key,
  listLoader,
  ObjectType,
  OPTIONAL,
  rowLoader,
  Scoped,
} from "../../../schema";
import { type Queryable, sql } from "../../../store";
import type { Card } from "../cards/card";

@Entity("credential_bindings")
@ObjectType("Lets an agent's new sessions use a credential. It holds the name, and never the value.")
@Key()
@Scoped("workspace:manage")
@AgentAccess("read_settings", { ofBinding: true })
export class CredentialBinding {
  @PrimaryGeneratedColumn("uuid")
  @Field(() => ID, "Its id.")
  id!: string;

  @Column("uuid")
  @Field(() => ID, "Its agent.")
  agentId!: string;

  @Column("text")
  @Field(() => String, "The credential's name.")
  credentialRef!: string;

  @Column("uuid")
  @Field(() => ID, "Who bound it.")
  boundBy!: string;

  @Column("timestamptz")
  @Field(() => DateTime, "When they did.")
  boundAt!: Date;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When it was removed, if it was.", OPTIONAL)
  revokedAt!: Date | null;
}

export const loadBinding = rowLoader<CredentialBinding>(
  "id",
  (ids) => sql`SELECT * FROM credential_bindings WHERE id = ANY(${ids})`,
);

/** An agent's bindings that are in force. */
export const loadBindings = listLoader<CredentialBinding>(
  "agentId",
  (ids) =>
    sql`SELECT * FROM credential_bindings WHERE agent_id = ANY(${ids}) AND revoked_at IS NULL ORDER BY bound_at, id`,
);

export async function unboundCredentials(
  db: Queryable,
  agentId: string,
  { capabilities }: Card,
): Promise<string[]> {
  if (capabilities.credentialRefs.length === 0) return [];
  const bound = await db.rows<CredentialBinding>(
    sql`SELECT * FROM credential_bindings WHERE agent_id = ${agentId} AND revoked_at IS NULL`,
  );
  return capabilities.credentialRefs.filter(
    (name) => !bound.some(({ credentialRef }) => credentialRef === name),
  );
}
