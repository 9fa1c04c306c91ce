import { page, PAGE_ARGUMENTS, PAGE_VARIABLES, type Route } from "../shim/route";

const TEAM = "id workspaceId name memberCount createdBy createdAt revision holding";
const CHANGED = `{ team { ${TEAM} } receiptId }`;

export const teamRoutes: Route[] = [
  {
    method: "POST",
    path: "/v1/teams",
    summary: "Make a team",
    status: 201,
    operation: `mutation ($input: CreateTeamInput!) { createTeam(input: $input) ${CHANGED} }`,
  },
  {
    method: "GET",
    path: "/v1/teams",
    summary: "List every team",
    operation: `query ($q: String, ${PAGE_VARIABLES}) { teams(q: $q, ${PAGE_ARGUMENTS}) ${page(TEAM)} }`,
  },
  {
    method: "GET",
    path: "/v1/my-teams",
    summary: "List one's own teams",
    operation: `query (${PAGE_VARIABLES}) { myTeams(${PAGE_ARGUMENTS}) ${page("id name role: myRole")} }`,
  },
  {
    method: "GET",
    path: "/v1/teams/{team_id}",
    summary: "Read a team, with its members",
    operation: `query ($teamId: ID!) {
      team(id: $teamId) { ${TEAM} members { userId email displayName role addedBy addedAt } }
    }`,
  },
  {
    method: "PATCH",
    path: "/v1/teams/{team_id}",
    summary: "Rename a team",
    operation: `mutation ($input: RenameTeamInput!) { renameTeam(input: $input) ${CHANGED} }`,
  },
  {
    method: "POST",
    path: "/v1/teams/{team_id}/members",
    summary: "Add a person to a team",
    operation: `mutation ($input: TeamMemberInput!) { addTeamMember(input: $input) ${CHANGED} }`,
  },
  {
    method: "PATCH",
    path: "/v1/teams/{team_id}/members/{user_id}",
    summary: "Change a person's role in a team",
    operation: `mutation ($input: SetTeamMemberRoleInput!) { setTeamMemberRole(input: $input) ${CHANGED} }`,
  },
  {
    method: "DELETE",
    path: "/v1/teams/{team_id}/members/{user_id}",
    summary: "Take a person out of a team",
    operation: `mutation ($input: TeamMemberInput!) { removeTeamMember(input: $input) ${CHANGED} }`,
  },
];
