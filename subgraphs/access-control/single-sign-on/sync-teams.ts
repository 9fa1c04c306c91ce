import { In } from "typeorm";
import { automaticActor } from "../../../schema";
import { topics, type Transaction } from "../../../store";
import { recordAudit } from "../audit/record";
import type { User } from "../people/user";
import { TeamMember } from "../teams/member";
import { Team } from "../teams/team";
import type { Claims } from "./openid";
import type { IdentityProvider } from "./provider";

/**
 * Puts the person in the teams of their groups, and takes them out of the other teams that follow a group.
 * A claim that is missing counts as no group. The caller holds the workspace's lock exclusively.
 */
export async function syncTeams(
  tx: Transaction,
  { workspaceId, groupsClaim, groupTeams }: IdentityProvider,
  { id: userId, email }: User,
  claims: Claims,
): Promise<void> {
  const groups = [claims[groupsClaim]].flat().filter((group) => typeof group === "string");
  const theirs = new Set(groups.map((group) => group.toLowerCase()));
  const wanted = groupTeams
    .filter(({ group }) => theirs.has(group.toLowerCase()))
    .map(({ teamId }) => teamId);
  const memberships = tx.repository(TeamMember);
  const present = (await memberships.findBy({ userId })).map(({ teamId }) => teamId);

  const following = await tx
    .repository(Team)
    .findBy({ workspaceId, id: In(groupTeams.map(({ teamId }) => teamId)) });
  for (const { id: teamId, name } of following) {
    const belongs = wanted.includes(teamId);
    if (belongs === present.includes(teamId)) continue;
    if (belongs) await memberships.insert({ workspaceId, teamId, userId, addedBy: userId });
    else await memberships.delete({ teamId, userId });
    await tx.repository(Team).increment({ id: teamId }, "revision", 1);
    recordAudit(tx, {
      workspaceId,
      action: belongs ? "add_team_member" : "remove_team_member",
      actor: automaticActor("policy", workspaceId),
      detail: { teamId, name, userId, email, cause: "sso_groups" },
    });
    tx.wake(topics.access(workspaceId));
    tx.wake(topics.inbox(workspaceId));
  }
}
