import { Column, Entity, In, PrimaryGeneratedColumn } from "typeorm";
import {
  DateTime,
  enumType,
  Field,
  ID,
  Int,
  ObjectType,
  OPTIONAL,
  type Redact,
  type RequestContext,
  rowLoader,
  type ValueOf,
} from "../../../schema";

export const OutsiderAccess = enumType("OutsiderAccess", "What members outside an agent may do with it.", {
  use: "See it and start sessions.",
  view: "See it.",
  none: "Nothing: it is hidden from them.",
});
export type OutsiderAccess = ValueOf<typeof OutsiderAccess>;

export const OutsiderSessionVisibility = enumType(
  "OutsiderSessionVisibility",
  "Who sees an agent's session that is shared with the workspace.",
  { managing_team: "Those inside the agent.", workspace: "Every member." },
);
export type OutsiderSessionVisibility = ValueOf<typeof OutsiderSessionVisibility>;

export const WritePolicy = enumType("WritePolicy", "What becomes of a call that writes.", {
  ask: "It waits for a person, where the rules ask.",
  auto_approve:
    "A declared write shows a countdown and then proceeds. Every other request waits for a person.",
  read_only: "It is denied.",
});
export type WritePolicy = ValueOf<typeof WritePolicy>;

@Entity("workspaces")
@ObjectType("A company or team. Nothing of one workspace is visible from another.")
export class Workspace {
  @PrimaryGeneratedColumn("uuid")
  @Field(() => ID, "Its id.")
  id!: string;

  @Column("text")
  @Field(() => String, "Its short name, which is part of its profiles' ids.")
  slug!: string;

  @Column("text")
  @Field(() => String, "Its name.")
  name!: string;

  @Column("text")
  @Field(() => OutsiderAccess, "What members outside an agent may do with it.")
  agentOutsiderAccess!: OutsiderAccess;

  @Column("text")
  @Field(() => OutsiderSessionVisibility, "Who sees an agent's session that is shared with the workspace.")
  agentOutsiderSessionVisibility!: OutsiderSessionVisibility;

  @Column("text")
  @Field(() => WritePolicy, "What becomes of a call that writes.")
  writes!: WritePolicy;

  @Column("integer")
  @Field(() => Int, "How long a countdown lasts under AUTO_APPROVE.")
  countdownSeconds!: number;

  @Column("integer")
  @Field(() => Int, "How long a request waits for its answer, and then an approval for its start.")
  requestTtlSeconds!: number;

  @Column("boolean")
  @Field(() => Boolean, "Whether owners and admins see every session that starts now, whatever its share.")
  oversight!: boolean;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When it was halted, if it is. No call starts until it is resumed.", OPTIONAL)
  haltedAt!: Date | null;

  @Column("text", { nullable: true })
  @Field(() => String, "The reason that was given for the halt.", OPTIONAL)
  haltReason!: string | null;

  @Column("timestamptz")
  @Field(() => DateTime, "When it was made.")
  createdAt!: Date;

  @Column("integer", { nullable: true }) retentionDays!: number | null;
  @Column("boolean") recordResults!: boolean;
  @Column("jsonb") redact!: Redact;
}

const loadById = rowLoader<Workspace>("id", (ids, { db }) =>
  db.repository(Workspace).findBy({ id: In(ids) }),
);

export async function loadWorkspace(
  ctx: RequestContext,
  id: string = ctx.caller.workspaceId,
): Promise<Workspace> {
  const workspace = await loadById(ctx, id);
  if (!workspace) throw new Error(`The workspace ${id} is gone.`);
  return workspace;
}
