import { Column, Entity, PrimaryGeneratedColumn } from "typeorm";
import {
  AgentAccess,
  DateTime,
  Field,
  ID,
  Int,
  Key,
  notFound,
  ObjectType,
  OPTIONAL,
  type RequestContext,
  rowLoader,
} from "../../../schema";
import { sql } from "../../../store";
import type { GitHubSettings } from "../github/settings";

@Entity("agents")
@ObjectType("An AI agent that a team is responsible for.")
@Key()
@AgentAccess("information")
export class Agent {
  @PrimaryGeneratedColumn("uuid")
  @Field(() => ID, "Its id.")
  id!: string;

  @Column("uuid")
  @Field(() => ID, "Its workspace.")
  workspaceId!: string;

  @Column("text")
  @Field(() => String, "Its short name, which no other agent of the workspace has.")
  slug!: string;

  @Column("text")
  @Field(() => String, "Its name.")
  name!: string;

  @Column("text", { nullable: true })
  @Field(() => String, "What it is for.", OPTIONAL)
  description!: string | null;

  /** Null only once the agent is archived and its team deleted. */
  @Column("uuid", { nullable: true })
  managingTeamId!: string | null;

  @Column("text")
  status!: "active" | "archived";

  @Column("text", { nullable: true })
  @Field(() => ID, "Its active release. Null while it is a draft.", OPTIONAL)
  activeReleaseId!: string | null;

  @Column("integer")
  @Field(() => Int, "Goes up with each activation, from -1. An activation sends it as `expectedRevision`.")
  activationRevision!: number;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When it was halted, while it is.", OPTIONAL)
  haltedAt!: Date | null;

  @Column("text", { nullable: true })
  @Field(() => String, "Why it is halted, if a reason was given.", OPTIONAL)
  haltReason!: string | null;

  @Column("boolean")
  githubEnabled!: boolean;

  @Column("jsonb", { nullable: true })
  githubSettings!: GitHubSettings | null;

  @Column("integer", { nullable: true })
  githubRevision!: number | null;

  @Column("boolean")
  slackMentionOnly!: boolean;

  @Column("uuid")
  @Field(() => ID, "Who made it.")
  createdBy!: string;

  @Column("timestamptz")
  @Field(() => DateTime, "When it was made.")
  createdAt!: Date;

  @Column("timestamptz")
  @Field(() => DateTime, "When it or its settings last changed.")
  updatedAt!: Date;
}

/** Each feature adds its own fields. Behind it is the agent's row, and every way to it has a rule. */
@ObjectType("What only those inside an agent may read: its administrators and its responsible team.")
export class AgentSettings {}

/** Any agent of the caller's workspace, archived or not. It checks no access. In SQL, as most lists load it. */
export const loadAgent = rowLoader<Agent>(
  "id",
  (ids, { caller }) =>
    sql`SELECT * FROM agents WHERE id = ANY(${ids}) AND workspace_id = ${caller.workspaceId}`,
);

export async function getAgent(ctx: RequestContext, id: string): Promise<Agent> {
  const agent = await loadAgent(ctx, id);
  if (!agent) throw notFound("agent");
  return agent;
}
