import { Column, Entity, PrimaryGeneratedColumn } from "typeorm";
import { DateTime, enumType, Field, ID, ObjectType, OPTIONAL, Scope, type ValueOf } from "../../../schema";

export const KeyKind = enumType("KeyKind", "Whom a key acts for.", {
  personal: "The person who made it, within their present role.",
  agent: "Itself, within one agent's sessions.",
});
export type KeyKind = ValueOf<typeof KeyKind>;

@Entity("api_keys")
@ObjectType("A key for programs. Its secret is shown once, when it is made.")
export class ApiKey {
  @PrimaryGeneratedColumn("uuid")
  @Field(() => ID, "Its id.")
  id!: string;

  @Column("uuid")
  @Field(() => ID, "Its workspace.")
  workspaceId!: string;

  @Column("text")
  @Field(() => KeyKind, "Whom it acts for.")
  kind!: KeyKind;

  @Column("text", { nullable: true })
  @Field(() => String, "What it is for.", OPTIONAL)
  name!: string | null;

  @Column("uuid", { nullable: true })
  @Field(() => ID, "An agent key's agent.", OPTIONAL)
  agentId!: string | null;

  @Column("uuid")
  @Field(() => ID, "Who made it.")
  createdBy!: string;

  @Column("bytea")
  secretHash!: Buffer;

  @Column("text", { array: true })
  @Field(() => [Scope], "What it may be used for.")
  scopes!: Scope[];

  @Column("timestamptz")
  @Field(() => DateTime, "When it was made.")
  createdAt!: Date;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When it stops working, if ever.", OPTIONAL)
  expiresAt!: Date | null;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When it was revoked, if it was.", OPTIONAL)
  revokedAt!: Date | null;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When it was last used, to the minute.", OPTIONAL)
  lastUsedAt!: Date | null;
}
