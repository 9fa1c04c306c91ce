import { Column, Entity, PrimaryColumn } from "typeorm";
import { DateTime, Field, ID, ObjectType, OPTIONAL } from "../../../../schema";
import { type Queryable, sql } from "../../../../store";

@ObjectType("The Slack channel in which a team is asked.")
export class SlackChannel {
  @Field(() => ID, "The team.") teamId!: string;
  @Field(() => String, "The channel's id in Slack.") channel!: string;
}

@Entity("slack_apps")
@ObjectType("The Slack app through which a workspace's people answer requests.")
export class SlackApp {
  @PrimaryColumn("uuid") workspaceId!: string;
  @Column("text") appToken!: string;
  @Column("text") botToken!: string;
  /** Unique, since Slack hands a click to any one of an app's sockets. */
  @Column("text") botId!: string;
  @Column("text") slackTeamId!: string;

  @Column("text")
  @Field(() => String, "The name of the Slack workspace in which it is installed.", {
    name: "slackWorkspace",
  })
  slackTeamName!: string;

  @Column("jsonb") channels!: SlackChannel[];

  @Column("boolean")
  @Field(() => Boolean, "Whether approvers who are asked in no channel get a direct message.")
  directMessages!: boolean;

  /** Nothing is sent before this: a message is under way, or Slack has asked for a pause. */
  @Column("timestamptz") readyAt!: Date;
  /** Each process that has a socket keeps moving this on. */
  @Column("timestamptz", { nullable: true }) connectedUntil!: Date | null;

  @Column("text", { nullable: true })
  @Field(() => String, "The last thing that went wrong since the settings were saved.", OPTIONAL)
  problem!: string | null;

  @Column("timestamptz", { nullable: true })
  @Field(() => DateTime, "When that was.", OPTIONAL)
  problemAt!: Date | null;
}

export function findApp(db: Queryable, workspaceId: string): Promise<SlackApp | null> {
  return db.repository(SlackApp).findOneBy({ workspaceId });
}

export async function noteProblem(db: Queryable, { workspaceId }: SlackApp, problem: string): Promise<void> {
  await db.rows(
    sql`UPDATE slack_apps SET problem = ${problem}, problem_at = now() WHERE workspace_id = ${workspaceId}`,
  );
}
