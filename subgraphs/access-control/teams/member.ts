import { Column, Entity, PrimaryColumn } from "typeorm";
import {
  DateTime,
  enumType,
  Field,
  ID,
  listLoader,
  ObjectType,
  OPTIONAL,
  type ValueOf,
} from "../../../schema";
import { sql } from "../../../store";

export const TeamRole = enumType("TeamRole", "A person's role in a team.", {
  lead: "Administers the agents that the team is responsible for.",
  member: "Reads the settings of those agents, and runs them.",
});
export type TeamRole = ValueOf<typeof TeamRole>;

@Entity("team_members")
@ObjectType("A person in a team.")
export class TeamMember {
  @Column("uuid")
  workspaceId!: string;

  @PrimaryColumn("uuid")
  teamId!: string;

  @PrimaryColumn("uuid")
  @Field(() => ID, "Their id.")
  userId!: string;

  @Field(() => String, "Their email address.")
  email!: string;

  @Field(() => String, "Their name.")
  displayName!: string;

  @Field(() => DateTime, "When they were disabled in the workspace, if they are.", OPTIONAL)
  disabledAt!: Date | null;

  @Column("text")
  @Field(() => TeamRole, "Their role in the team.")
  role!: TeamRole;

  @Column("uuid")
  @Field(() => ID, "Who added them.")
  addedBy!: string;

  @Column("timestamptz")
  @Field(() => DateTime, "When they were added.")
  addedAt!: Date;
}

export const loadTeamMembers = listLoader<TeamMember>(
  "teamId",
  (
    ids,
  ) => sql`SELECT team_members.*, email, display_name, disabled_at FROM team_members JOIN users ON users.id = user_id
    WHERE team_id = ANY(${ids}) ORDER BY added_at, user_id`,
);
