import { Column, Entity, In, PrimaryGeneratedColumn } from "typeorm";
import { DateTime, Field, ID, Int, Key, ObjectType, OPTIONAL, rowLoader, TeamAccess } from "../../../schema";

@Entity("teams")
@ObjectType("A group of people, which can be responsible for agents.")
@Key()
@TeamAccess()
export class Team {
  @PrimaryGeneratedColumn("uuid")
  @Field(() => ID, "Its id.")
  id!: string;

  @Column("uuid")
  @Field(() => ID, "Its workspace.")
  workspaceId!: string;

  @Column("text")
  @Field(() => String, "Its name.")
  name!: string;

  @Column("boolean")
  @Field(
    () => Boolean,
    "True for the holding team, which has no members and keeps agents that have no team yet.",
  )
  holding!: boolean;

  @Column("integer")
  @Field(() => Int, "Rises with each change to its name or members.")
  revision!: number;

  @Column("uuid", { nullable: true })
  @Field(() => ID, "Who made it. Null for the holding team.", OPTIONAL)
  createdBy!: string | null;

  @Column("timestamptz")
  @Field(() => DateTime, "When it was made.")
  createdAt!: Date;
}

export const loadTeam = rowLoader<Team>("id", (ids, { db, caller }) =>
  db.repository(Team).findBy({ id: In(ids), workspaceId: caller.workspaceId }),
);
