import { CountersignError } from "../../client/http";
import type { Api } from "./api";
import { type OpenRequest, type Result, showRequest, showResult } from "./play";
import { COSTLY_STEP, TEAM_RULES } from "./scenes";
import { quote, say, styled } from "./screen";
import type { DemoSession } from "./session";

/** Played by the demo, since nobody may fill two places. */
const FINANCE = ["Ada", "Lee"];

async function addFinance(api: Api): Promise<{ name: string; api: Api }[]> {
  const { team } = await api.send<{ team: { id: string } }>("POST", "/v1/teams", { name: "Finance" });
  return Promise.all(
    FINANCE.map(async (name) => {
      const member = await api.invite(name);
      await api.send("POST", `/v1/teams/${team.id}/members`, { user_id: member.userId });
      return { name, api: member.api };
    }),
  );
}

const inboxOf = async (api: Api): Promise<OpenRequest[]> =>
  (await api.send<{ items: OpenRequest[] }>("GET", "/v1/pending-requests")).items;

function showRefusal(error: unknown): void {
  if (!(error instanceof CountersignError && error.status === 403)) throw error;
  say(`${styled("red", "✗ You try to allow it,")} and are told:`);
  quote(error.message.replace(/^.*?: /, ""));
}

/** Saves a rule that names its approvers, and shows that only both of them together let the call run. */
export async function playTeamRule(api: Api, session: DemoSession): Promise<void> {
  const finance = await addFinance(api);
  const { workspace } = await api.send<{ workspace: { id: string } }>("GET", "/v1/auth/me");
  await api.send("PUT", `/v1/workspaces/${workspace.id}/rules`, { source: TEAM_RULES, expected_revision: 0 });
  quote(TEAM_RULES);
  say("");

  const [callId = ""] = await session.propose([COSTLY_STEP]);
  const { request_id } = await session.eventOf(callId, "question");
  for (const request of await inboxOf(api)) showRequest("Waiting for Finance", request);
  const allowAs = (person: Api): Promise<unknown> =>
    person.send("POST", `/v1/sessions/${session.id}/answers`, {
      request_id,
      kind: "permission",
      action: "allow",
    });
  await allowAs(api).catch(showRefusal);
  for (const member of finance) {
    await allowAs(member.api);
    const waits = (await inboxOf(api)).length > 0;
    say(`${member.name}, of Finance, allows it.${waits ? " It still waits." : ""}`);
  }
  showResult(await session.eventOf<Result>(callId, "tool_result"), true);
}
