import { addPerson, attach, newWorkspace } from "../support";
import {
  confirm,
  expectAccessible,
  fill,
  followLink,
  inBrowser,
  openAs,
  pickRadio,
  press,
  propose,
  shows,
} from "./support";
import { TASK_TOOLS } from "./support/lived-in";

inBrowser("the workspace's settings", () => {
  test("Agent access keeps an unsaved edit, sends only what changed, and a member sees the values without the choices", async () => {
    const ws = await newWorkspace();
    const page = await openAs(ws.owner, "/settings/agent-access");
    await pickRadio(page, "Hidden");
    // Someone else changes the other value while this form is open.
    await ws.owner.graphql(
      `mutation { setAgentAccess(input: { workspaceId: "${ws.id}", agentOutsiderSessionVisibility: WORKSPACE }) { receiptId } }`,
    );
    const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss().then(() => dialog.message()));
    await followLink(page, "Profiles");
    expect(await asked).toBe("Leave without saving your changes?");
    await press(page, "Save");
    await shows(page, "Agent access saved");

    const member = await openAs(await addPerson(ws), "/settings/agent-access");
    await shows(member, "Hidden", "Every member");
    expect(await member.locator("main").locator("input, button").count()).toBe(0);
    expect(await member.getByRole("link", { name: /^(Members|Audit|Questions)$/ }).count()).toBe(0);
  });

  test("a policy is replayed before it is saved, and a halt stops calls until it is lifted", async () => {
    const { owner } = await newWorkspace();
    const gate = await attach(owner);
    await gate.harmless();
    await gate.risky();
    const page = await openAs(owner, "/settings");
    await pickRadio(page, "Read only");
    await press(page, "Review and save");
    await shows(page.getByRole("dialog"), "1 of 2 recorded calls would get another verdict.", "rm -rf build");
    await expectAccessible(page);
    expect((await gate.risky("before")).state).toBe("pending");
    await confirm(page, "Save policy");
    expect((await gate.risky("after")).state).toBe("denied");

    await press(page, "Halt");
    await fill(page, { Reason: "a drill" });
    await confirm(page, "Halt workspace");
    await shows(page, "This workspace is halted: a drill");
    expect((await gate.harmless("halted")).state).toBe("denied");
    await press(page, "Resume");
    await confirm(page, "Resume workspace");
    expect((await gate.harmless("resumed")).state).toBe("started");
  });

  test("a new profile starts on auto with a warning of the missing key, and Edit makes its next version", async () => {
    const { owner } = await newWorkspace();
    const page = await openAs(owner, "/settings/profiles");
    await followLink(page, "New profile");
    expect(await page.getByRole("radio", { name: "Auto" }).isChecked()).toBe(true);
    await page.getByText("This server has no classifier key").waitFor();
    await fill(page, { Name: " Backend " });
    await press(page, "Review and save");
    await confirm(page, "Save version 1");

    await followLink(page, "Edit");
    await pickRadio(page, "Plan");
    await press(page, "Review and save");
    await confirm(page, "Save version 2");
    const { profiles } = await owner.graphql("{ profiles { name version permissionMode } }");
    expect(profiles.filter(({ name }) => name === "backend")).toMatchObject([
      { version: 1, permissionMode: "AUTO" },
      { version: 2, permissionMode: "PLAN" },
    ]);
  });

  test("a server's tools are declared in one step, from suggestions that can be changed", async () => {
    const { owner } = await newWorkspace();
    const gate = await attach(owner);
    await gate.api.post("/gate/tools", { server: "tasks", tools: TASK_TOOLS });
    const page = await openAs(owner, "/settings/mcp-servers");
    await press(page, "Declare 3 tools");
    await page.getByLabel("Operation of delete_task").selectOption("Not now");
    await confirm(page, "Declare 2 tools");
    await shows(page, "Declare 1 tool");
    expect((await owner.graphql("{ declaredTools { name operation } }")).declaredTools).toEqual([
      { name: "mcp__tasks__create_task", operation: "CREATE" },
      { name: "mcp__tasks__list_tasks", operation: "READ" },
    ]);
  });

  test("a suggestion is narrowed, replayed and adopted, and its command no longer asks", async () => {
    const { owner } = await newWorkspace();
    const gate = await attach(owner);
    for (const command of ["go test", "go test -v", "go generate"]) await propose(gate, command);
    const page = await openAs(owner, "/settings/questions");
    await press(page, "Review: Run go");
    await shows(page, "3 of 3 recorded calls would get another verdict.");
    await page.getByRole("checkbox", { name: "go generate" }).uncheck();
    await shows(page, "2 of 3 recorded calls would get another verdict.");
    await expectAccessible(page);
    await confirm(page, "Add to the rules");
    await shows(page, "go test (adopted)");
    expect((await propose(gate, "go test -race")).state).toBe("started");
    expect((await propose(gate, "go generate")).state).toBe("pending");

    await press(page, "Review: Run go");
    await confirm(page, "Add to the rules");
    await page.getByText("Adopted", { exact: true }).waitFor();
  });
});
