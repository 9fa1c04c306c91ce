import { Column, Entity, PrimaryGeneratedColumn } from "typeorm";
import { AgentAccess, Field, ID, Key, ObjectType, rowLoader } from "../../../schema";
import { sql } from "../../../store";

@Entity("agents")
@ObjectType("An AI agent that a team is responsible for.")
@Key()
@AgentAccess("information")
export class Agent {
  @PrimaryGeneratedColumn("uuid")
  @Field(() => ID, "Its id.")
  id!: string;

  @Column("text")
  @Field(() => String, "Its name.")
  name!: string;
}

/** Any agent of the caller's workspace, archived or not. It checks no access. */
export const loadAgent = rowLoader<Agent>(
  "id",
  (ids, { caller }) => sql`SELECT * FROM agents WHERE id = ANY(${ids}) AND workspace_id = ${caller.workspaceId}`,
);
