import { once } from "node:events";
import { createServer } from "node:http";
import {
  addAgent,
  addPerson,
  addTeam,
  allow,
  atEnd,
  attach,
  bash,
  control,
  deny,
  eventually,
  newWorkspace,
  openRequests,
  startScript,
} from "../support";
import { cardOf, followLink, inBrowser, openAs, press, propose, shows, visit } from "./support";

/** A page whose clock the test can move, so that it need not wait for the next poll. */
async function openWithClock(person, path) {
  const page = await openAs(person, null);
  await page.clock.install();
  await page.goto(path);
  return page;
}

function afterPolls(page, check) {
  return eventually(async () => {
    await page.clock.fastForward(10_000);
    await check();
  });
}

const lacks = (page, text) =>
  afterPolls(page, async () => expect(await page.locator("main").innerText()).not.toContain(text));

inBrowser("a screen says what is so", () => {
  test("what a viewer has lost the right to goes from an open page", async () => {
    const ws = await newWorkspace();
    const [member, gate] = await Promise.all([addPerson(ws), attach(ws.owner)]);
    const team = await addTeam(ws, { members: [member] });
    const agent = await addAgent(ws.owner, { teamId: team.id });
    const share = (scope) => ws.owner.post(`/v1/sessions/${gate.sessionId}/share`, { scope });
    await share("workspace");
    const { request_id } = await propose(gate, "rm secret");
    const page = await openWithClock(member, "/inbox");
    await shows(page, "1 request is waiting for others.");
    expect(await page.title()).toBe("Inbox · Countersign");
    await deny(ws.owner, gate.sessionId, request_id);
    await press(page, "Clear settled");
    await shows(page, "Recently settled");
    await share("private");
    await lacks(page, "Recently settled");

    await share("workspace");
    await visit(page, `/requests/${request_id}`);
    await afterPolls(page, async () => expect(await cardOf(page, "rm secret").count()).toBe(1));
    await share("private");
    await lacks(page, "secret");

    await visit(page, `/agents/${agent.id}/card`);
    await shows(page, "Forbidden");
    await ws.owner.delete(`/v1/teams/${team.id}/members/${member.userId}`);
    await lacks(page, "Forbidden");
  });

  test("a screen opened in an outage recovers, and a thread shows a failure, a queued message and its end", async () => {
    const { owner } = await newWorkspace();
    const sessionId = await startScript(owner, [bash("rm x")]);
    await openRequests(owner, sessionId);
    const page = await openAs(owner, "/inbox");
    await cardOf(page, "rm x").waitFor();
    await page.route("**", (route) => route.abort());
    await Promise.all([
      page.waitForEvent("requestfailed", (request) => request.url().endsWith("/healthz")),
      followLink(page, "Teams"),
    ]);
    await page.unroute("**");
    await shows(page, "Unassigned");

    await page.route("/graphql", (route) =>
      route.request().postData().includes("query Turns") ? route.abort() : route.fallback(),
    );
    await visit(page, `/sessions/${sessionId}`);
    await shows(page, "This could not be loaded");
    await page.unroute("/graphql");
    await cardOf(page, "rm x").waitFor();

    await owner.post(`/v1/sessions/${sessionId}/messages`, { message: "And then this" });
    await page.getByText("· queued").waitFor();
    await control(owner, sessionId, "close");
    await page.getByText("· cancelled").waitFor();
  });

  test("a request says why too few can approve it, and its history holds its run or its expiry", async () => {
    const ws = await newWorkspace();
    const { owner } = ws;
    const [member, gate] = await Promise.all([addPerson(ws), attach(owner)]);
    await owner.put("/v1/tools/pay", { operation: "create", approvals: 2 });
    const { request_id: ran } = await gate.call("ran", "pay", { n: 1 });
    const page = await openWithClock(owner, `/requests/${ran}`);
    const history = page.getByRole("region", { name: "History" });
    const says = (text) =>
      afterPolls(page, async () => expect(await page.locator("main").innerText()).toMatch(text));
    await says(/Too few people have a role that may answer/);
    await owner.patch(`/v1/members/${member.userId}`, { role: "admin" });
    await says(/Share it with more of them/);
    await owner.post(`/v1/sessions/${gate.sessionId}/share`, { scope: "workspace" });
    await lacks(page, "Too few");

    for (const person of [owner, member]) await allow(person, gate.sessionId, ran);
    await gate.call("ran", "pay", { n: 1 });
    await gate.report("ran");
    await says(/It started[^]*It finished/);

    await owner.patch(`/v1/workspaces/${ws.id}/permission-policy`, { request_ttl_seconds: 3 });
    const { request_id: expired } = await gate.call("expired", "pay", { n: 2 });
    await allow(owner, gate.sessionId, expired);
    await visit(page, `/requests/${expired}`);
    await says(/but it expired with 1 of 2 approvals/);
    await shows(history, "Approved by The Owner", "It expired");
  });

  test("a failing webhook says so, and usage counts the reader's days and rounds a wait", async () => {
    const { owner } = await newWorkspace();
    const receiver = createServer((_, response) => response.writeHead(500).end()).listen(0, "127.0.0.1");
    atEnd(() => receiver.close());
    await once(receiver, "listening");
    await owner.post("/v1/webhooks", {
      kind: "signed",
      name: "Pager",
      url: `http://127.0.0.1:${receiver.address().port}/`,
    });
    const gate = await attach(owner);
    await allow(owner, gate.sessionId, (await gate.risky()).request_id);

    // In one of these it is another day than in UTC.
    const timezoneId = new Date().getUTCHours() < 11 ? "Pacific/Pago_Pago" : "Pacific/Kiritimati";
    const page = await openAs(owner, "/notices", { timezoneId, locale: "en-US" });
    await shows(page.getByRole("region", { name: "Slack and webhooks" }), "Retrying");

    await page.route("/graphql", async (route) => {
      const json = await (await route.fetch()).json();
      if (json.data.dailyCalls) json.data.dailyCalls[0].medianAnswerSeconds = 6.02;
      await route.fulfill({ json });
    });
    await followLink(page, "Usage");
    const today = new Date().toLocaleDateString("en-US", {
      month: "short",
      day: "numeric",
      timeZone: timezoneId,
    });
    const row = page.getByRole("table", { name: "Time to answer" }).locator("tbody tr");
    expect(await row.textContent()).toBe(`${today}6s`);
    await page.unrouteAll({ behavior: "ignoreErrors" });
  });
});
