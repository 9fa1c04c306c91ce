import { addPerson, addTeam, Api, draftAgent, newWorkspace } from "../support";
import {
  chooseFromMenu,
  confirm,
  fill,
  followLink,
  inBrowser,
  openAs,
  pickRadio,
  press,
  shows,
} from "./support";

inBrowser("teams, members and keys", () => {
  let ws;
  beforeAll(async () => (ws = await newWorkspace()));

  async function personNamed(displayName) {
    const person = await addPerson(ws);
    await person.graphql(
      `mutation { setDisplayName(input: { displayName: "${displayName}" }) { receiptId } }`,
    );
    return person;
  }

  test("a member's row names the coding agents that have reported, once for each version", async () => {
    const person = await personNamed("The Coder");
    for (const program_version of ["0.1", "0.2", "0.2"]) {
      await person.post("/v1/attached-sessions", { program: "Codex", program_version });
    }
    const page = await openAs(ws.owner, "/members");
    const row = page.getByRole("row").filter({ hasText: "The Coder" });
    expect((await row.innerText()).match(/Codex [\d.]+/g)).toEqual(["Codex 0.2", "Codex 0.1"]);
  });

  test("a team role is changed, and a refused deletion names the agents, with links", async () => {
    const person = await personNamed("The Lead");
    const team = await addTeam(ws, { members: [person] });
    const agent = await draftAgent(ws.owner, { teamId: team.id, name: "Janitor" });
    const page = await openAs(ws.owner, `/teams/${team.id}`);
    await press(page, "Change role of The Lead");
    await pickRadio(page, "Lead");
    await confirm(page, "Save role");
    expect((await person.graphql("{ myTeams { nodes { myRole } } }")).myTeams.nodes).toEqual([
      { myRole: "LEAD" },
    ]);

    await press(page, "Delete");
    await press(page, "Delete team");
    await followLink(page.getByRole("dialog"), "Janitor");
    await shows(page, "Change team");
    expect(page.url()).toContain(agent.id);
  });

  test("a member is made an admin, and then disabled", async () => {
    const person = await personNamed("The Newcomer");
    const page = await openAs(ws.owner, "/members");
    await chooseFromMenu(page, "The Newcomer", "Change role");
    await pickRadio(page, "Admin");
    await confirm(page, "Save role");
    expect(await person.refusal("GET", "/v1/invites")).toBe("200");

    const agent = await draftAgent(ws.owner, { teamId: (await addTeam(ws)).id, name: "Deployer" });
    await person.key(["sessions:read", "sessions:approve"], {
      kind: "agent",
      agent_id: agent.id,
      name: "Bot",
    });

    await chooseFromMenu(page, "The Newcomer", "Disable");
    await shows(page, "Bot (Deployer) can no longer answer requests.");
    await confirm(page, "Disable member");
    await shows(page, "Disabled");
    expect(await person.refusal("GET", "/v1/auth/me")).toMatch(/^401/);
  });

  test("a key is shown once, and works until it is revoked", async () => {
    const page = await openAs(ws.owner, "/keys");
    await press(page, "New key");
    await fill(page, { Name: "Laptop" });
    await press(page, "Create key");
    const key = Api.bearer(ws.server.url, await page.getByRole("dialog").locator("pre").innerText());
    await confirm(page, "Done");
    expect(await page.content()).not.toContain(key.secret);
    expect(await key.refusal("GET", "/v1/sessions")).toBe("200");

    await press(page, "Revoke Laptop");
    await confirm(page, "Revoke key");
    expect(await key.refusal("GET", "/v1/sessions")).toMatch(/^401/);
  });
});
