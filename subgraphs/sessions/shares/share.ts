import {
  agentLimitsAudience,
  DateTime,
  enumType,
  Field,
  ID,
  Int,
  ObjectType,
  OPTIONAL,
  rowLoader,
  type ValueOf,
} from "../../../schema";
import { sql } from "../../../store";

export const ShareScope = enumType("ShareScope", "Who sees a session, besides its creator.", {
  private: "No one, not even owners and admins.",
  people: "The people that the share names.",
  team: "The members of the teams that it names.",
  workspace: "Every member or, where the audience is limited, those inside its agent.",
});
export type ShareScope = ValueOf<typeof ShareScope>;

@ObjectType("Who sees a session.")
export class Share {
  @Field(() => ID, "The session.") sessionId!: string;
  @Field(() => ShareScope, "How widely it is shared.") scope!: ShareScope;
  @Field(() => [ID], "The people, under PEOPLE.") userIds!: string[];
  @Field(() => [ID], "The teams, under TEAM.") teamIds!: string[];
  @Field(() => Int, "Rises with each change, from 0.") revision!: number;
  @Field(() => ID, "Who last changed it.", OPTIONAL) updatedBy!: string | null;
  @Field(() => DateTime, "When.", OPTIONAL) updatedAt!: Date | null;
  @Field(() => Boolean, "Whether WORKSPACE reaches only those inside the session's agent.")
  audienceLimited!: boolean;
}

export const loadShare = rowLoader<Share>(
  "sessionId",
  (ids) => sql`
    SELECT id AS session_id, share_scope AS scope, share_user_ids AS user_ids, share_team_ids AS team_ids,
      share_revision AS revision, share_updated_by AS updated_by, share_updated_at AS updated_at,
      EXISTS (SELECT FROM agents WHERE agents.id = sessions.agent_id AND ${agentLimitsAudience}) AS audience_limited
    FROM sessions WHERE id = ANY(${ids})`,
);
