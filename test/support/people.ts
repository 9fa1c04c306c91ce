import { randomUUID } from "node:crypto";
import { Api } from "./api";
import { PASSWORD } from "./workspace";

export function newEmail() {
  return `${randomUUID().slice(0, 13)}@people.example`;
}

/** Invites a person to the workspace, and gives them logged in, with `userId`, `email` and `password`. */
export async function addPerson(ws, role = "member") {
  const email = newEmail();
  const { invite_token } = await ws.owner.post("/v1/invites", { email, role });
  await new Api(ws.server.url).post("/v1/invites/accept", { token: invite_token, password: PASSWORD });
  return Api.login(ws.server.url, email, PASSWORD);
}

/** Makes a team of these people, and gives it as /v1 does. */
export async function addTeam(
  ws,
  { name = `team ${randomUUID().slice(0, 8)}`, members = [], leads = [] } = {},
) {
  let { team } = await ws.owner.post("/v1/teams", { name });
  const path = `/v1/teams/${team.id}/members`;
  for (const { userId } of [...members, ...leads])
    ({ team } = await ws.owner.post(path, { user_id: userId }));
  for (const { userId } of leads) ({ team } = await ws.owner.patch(`${path}/${userId}`, { role: "lead" }));
  return team;
}
