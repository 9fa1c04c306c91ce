import { join } from "node:path";
import fc from "fast-check";
import { inspect, localFiles } from "../../policy";
import { bash, scratchWorkspace } from "../policy/workspace";
import { addPerson, allow, attach, deny, newWorkspace, openRequests, startScript } from "../support";
import { cardOf, inBrowser, openAs, press, propose, shows } from "./support";

const { ws } = scratchWorkspace({ files: { "apps/billing/main.tf": "" } });
const TALL = { viewport: { width: 1280, height: 2400 } };
const WORDS = "a ad add ajar and dad jam jade just ninja kayak major red give things OK, Déjà ?".split(" ");

/** Opens the inbox on a clock that the test can move, and collects the answers that the page sends. */
async function watchAnswers(owner) {
  const page = await openAs(owner, null, TALL);
  const answers = [];
  page.on("request", (request) => {
    if (request.postData()?.includes("answerRequest")) answers.push(request.postDataJSON().variables.input);
  });
  await page.clock.install();
  await page.goto("/inbox");
  return { page, answers };
}

inBrowser("a request", () => {
  test("random text answers nothing, whatever becomes of the card whose reason is being typed", async () => {
    const workspace = await newWorkspace();
    const { owner } = workspace;
    const [gate, admin] = await Promise.all([attach(owner), addPerson(workspace, "admin")]);
    await owner.post(`/v1/sessions/${gate.sessionId}/share`, { scope: "workspace" });
    await propose(gate, "rm -rf precious");
    const { page, answers } = await watchAnswers(owner);
    const text = fc.array(fc.constantFrom(...WORDS, "ja", "\n"), { minLength: 3, maxLength: 6 });
    const rounds = fc.sample(fc.tuple(text, text, fc.boolean()), { seed: 12, numRuns: 6 });
    const endings = [
      (id) => gate.cancel(id),
      (_, requestId) => allow(admin, gate.sessionId, requestId),
      (_, requestId) => deny(admin, gate.sessionId, requestId),
    ];

    for (const [round, [first, second, anotherArrives]] of rounds.entries()) {
      const { request_id } = await propose(gate, `rm round${round}`);
      const card = cardOf(page, `rm round${round}`);
      await card.focus();
      await page.keyboard.press("Escape");
      await page.keyboard.type(`r${round % 2 ? "not now" : ""}`);
      await endings[round % 3](`rm-round${round}`, request_id);
      await card.getByRole("textbox").waitFor({ state: "detached" });
      for (const words of [first, second]) {
        await page.keyboard.type(`${words.join(" ")} ja`);
        if (anotherArrives) await propose(gate, `rm other${round}`);
        await page.clock.runFor(2000);
      }
      await shows(page, "Shortcuts are off while you type. Press Esc.");
    }
    // With no field at all, and a card in focus or none.
    for (const word of WORDS) {
      await page.keyboard.press("Escape");
      await page.keyboard.type(`${word} `);
      await page.clock.runFor(600);
    }
    expect(answers).toEqual([]);
  });

  test("R on a question starts one's own answer, J works from an option, and A answers the chosen card", async () => {
    const { owner } = await newWorkspace();
    const options = [{ label: "Red" }, { label: "Blue" }];
    const questions = [{ question: "Which?", header: "Colour", options }];
    await openRequests(owner, await startScript(owner, [{ tool: "AskUserQuestion", input: { questions } }]));
    const { request_id } = await propose(await attach(owner), "rm -rf precious");
    const { page, answers } = await watchAnswers(owner);
    await cardOf(page, "precious").waitFor();

    await page.keyboard.type("jrjust a shade");
    expect(await page.getByLabel("Your own answer").inputValue()).toBe("just a shade");
    await page.getByRole("radio", { name: "Blue" }).check();
    await page.keyboard.type("ja");
    await shows(cardOf(page, "precious"), "Approved");
    expect(answers).toMatchObject([{ requestId: request_id, decision: "ALLOW", remember: false }]);
  });

  test("it shows and marks every part that asks, an edit's one changed line, and an emptied file", async () => {
    const { owner } = await newWorkspace();
    const gate = await attach(owner);
    const filler = "echo a harmless line\n".repeat(20);
    const command = `set -euo pipefail\n${filler}rm -rf src\ngit push --force origin main\n${filler}`;
    await gate.call("script", "Bash", { command, dangerouslyDisableSandbox: true });
    const edit = { old_string: `${filler}debug off\n${filler}`, new_string: `${filler}debug on\n${filler}` };
    await gate.call("edit", "Edit", { file_path: "/etc/app.conf", ...edit });
    await gate.call("write", "Write", { file_path: "/etc/hosts", content: "" });
    const page = await openAs(owner, "/inbox", TALL);

    const script = cardOf(page, /^Outside the sandbox, run .* git push --force origin main.* rm -rf src/);
    await script.getByText("It would run outside the sandbox").waitFor();
    expect(await script.getByRole("heading").innerText()).not.toContain("dangerouslyDisableSandbox");
    expect((await script.locator("mark").allInnerTexts()).slice(-2)).toEqual([
      "rm -rf src",
      "git push --force origin main",
    ]);
    expect(await script.getByRole("list", { name: "Why it asks" }).innerText()).toMatch(
      /would force a push[^]*rm -rf src would/,
    );
    const changed = cardOf(page, "Edit").locator("del, ins");
    expect(await changed.allInnerTexts()).toEqual(["debug off", "debug on"]);
    await cardOf(page, "Empty the file /etc/hosts").getByText("This empties the file").waitFor();
  });

  test("it names the folder in which a command starts, and the one in which each part runs", async () => {
    const { owner } = await newWorkspace();
    const call = bash("terraform destroy && cd ../../docs && rm -rf data");
    const effects = inspect(call, localFiles({ workspace: ws, cwd: join(ws, "apps/billing") }));
    await (await attach(owner)).call("destroy", call.tool, call.input, { effects });
    const page = await openAs(owner, "/inbox");
    const card = cardOf(page, /rm -rf data in apps\/billing$/);
    await card.waitFor();
    expect(await card.getByRole("listitem").allInnerTexts()).toEqual([
      expect.stringMatching(/^rm -rf data would .* It runs in docs\.$/),
      expect.stringMatching(/^terraform destroy runs terraform, which the rules do not know\.$/),
      "It starts in the folder apps/billing.",
    ]);
  });

  test("leaving the sandbox asks, and an approval remembered without it does not cover it", async () => {
    const { owner } = await newWorkspace();
    const gate = await attach(owner);
    const call = (id, command, more = {}) => gate.call(id, "Bash", { command, ...more });
    await allow(owner, gate.sessionId, (await call("a", "rm x")).request_id, { remember: true });
    const calls = [
      await call("b", "rm x"),
      await call("c", "echo no", { dangerouslyDisableSandbox: "false" }),
      await call("d", "rm x", { dangerouslyDisableSandbox: true }),
      await call("e", "echo yes", { dangerouslyDisableSandbox: 0 }),
    ];
    expect(calls.map(({ state }) => state)).toEqual(["started", "started", "pending", "pending"]);
    const page = await openAs(owner, "/inbox");
    for (const command of ["rm x", "echo yes"])
      await cardOf(page, `Outside the sandbox, run ${command}`).getByText("It would run outside").waitFor();
  });

  test("with WebSockets blocked, the inbox and a request's page follow by polling", async () => {
    const { owner } = await newWorkspace();
    const gate = await attach(owner);
    const { request_id } = await propose(gate, "rm first");
    const [inbox, page] = await Promise.all(
      ["/inbox", `/requests/${request_id}`].map(async (path) => {
        const page = await openAs(owner, null);
        await page.routeWebSocket("**/graphql", (socket) => socket.close({ code: 1006 }));
        await page.goto(path);
        return page;
      }),
    );
    await inbox.getByRole("heading", { name: "Inbox" }).waitFor();
    expect(await inbox.getByText("Nothing is waiting.").count()).toBe(0);
    await shows(inbox, "1 request is waiting.", "No live connection. Checking every few seconds.");

    await propose(gate, "rm second");
    await deny(owner, gate.sessionId, request_id, "Keep it");
    for (const each of [inbox, page]) await shows(each, "Denied by The Owner: Keep it");
    await press(cardOf(inbox, "rm second"), "Allow");
    await shows(cardOf(inbox, "rm second"), "Approved");
  });
});
