import { Column, Entity, In, IsNull, PrimaryGeneratedColumn } from "typeorm";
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
import { type Queryable } from "../../../store";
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
  workspaceId!: string;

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

export const loadBinding = rowLoader<CredentialBinding>("id", (ids, { db }) =>
  db.repository(CredentialBinding).findBy({ id: In(ids) }),
);

/** An agent's bindings that are in force. */
export const loadBindings = listLoader<CredentialBinding>("agentId", (ids, { db }) =>
  db
    .repository(CredentialBinding)
    .find({ where: { agentId: In(ids), revokedAt: IsNull() }, order: { boundAt: "ASC", id: "ASC" } }),
);

export async function unboundCredentials(
  db: Queryable,
  agentId: string,
  { capabilities }: Card,
): Promise<string[]> {
  if (capabilities.credentialRefs.length === 0) return [];
  const bound = await db.repository(CredentialBinding).findBy({ agentId, revokedAt: IsNull() });
  return capabilities.credentialRefs.filter(
    (name) => !bound.some(({ credentialRef }) => credentialRef === name),
  );
}
