// Who must approve a request, with each team by its id, since a later revision may free a team to be renamed.
import type { TeamQuestion } from "../../../policy";
import { sql } from "../../../store";
import type { LockedSession } from "../../sessions";

export interface Approvers extends Pick<TeamQuestion, "places" | "escalations"> {
  /** By each name that the places and escalations use. */
  teams: Record<string, { id: string; name: string }>;
}

export async function approversFor(
  { tx, row }: LockedSession,
  { places, escalations }: TeamQuestion,
): Promise<Approvers> {
  const names = [...places, ...escalations].flatMap(({ team }) => team ?? []);
  const teams = await tx.rows<{ written: string; id: string; name: string }>(sql`
    SELECT rule_teams.name AS written, teams.id, teams.name FROM rule_teams JOIN teams ON teams.id = team_id
    WHERE rule_teams.workspace_id = ${row.workspaceId} AND rule_teams.name = ANY(${names})`);
  return {
    places,
    escalations,
    teams: Object.fromEntries(teams.map(({ written, ...team }) => [written, team])),
  };
}

/** Who is asked once a request is this old, and its age at the next escalation. */
export function audienceAt(
  { places, escalations, teams }: Approvers,
  ageSeconds: number,
): { teamIds: string[]; admins: boolean; nextSeconds: number | undefined } {
  const asked = [...places, ...escalations.filter(({ afterSeconds }) => afterSeconds <= ageSeconds)];
  return {
    teamIds: [...new Set(asked.flatMap(({ team }) => (team === undefined ? [] : (teams[team]?.id ?? []))))],
    admins: places.some(({ role }) => role === "admin"),
    nextSeconds: escalations.find(({ afterSeconds }) => afterSeconds > ageSeconds)?.afterSeconds,
  };
}

/** What counts of a person toward one request. */
export interface Candidate {
  teamIds: string[];
  isAdmin: boolean;
  /** They started the session, made its key or sent the turn. */
  isRequester: boolean;
  answersForSession: boolean;
}

/** The places that someone may fill, by their index. */
export function placesOpenTo({ places, teams }: Approvers, person: Candidate, ageSeconds: number): number[] {
  const isIn = (team: string): boolean => person.teamIds.some((id) => id === teams[team]?.id);
  return places.flatMap(({ team, role, standIn }, index) => {
    if (team === undefined && role === undefined && person.answersForSession) return index;
    const isNamed = team === undefined ? role === "admin" && person.isAdmin : isIn(team);
    const standsIn =
      standIn.length > 0 && standIn.every((each) => each.afterSeconds <= ageSeconds && isIn(each.team));
    return (isNamed || standsIn) && !person.isRequester ? index : [];
  });
}
