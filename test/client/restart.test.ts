import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openSession } from "../../client";
import { eventually, startServer } from "../support";
import { permissionOf, preToolUse } from "./support/machine";
import { attachedUser } from "./support/user";

test("calls that wait in the hook, proxy and library keep their cards when the server is killed", async () => {
  const server = await startServer();
  const user = await attachedUser(server);
  const [client, session] = await Promise.all([
    user.mcpClient(),
    openSession({ url: user.url, key: user.key }),
  ]);
  const path = join(user.project, "note.txt");
  const run = jest.fn(() => "created");
  const [onprogress, onWaiting] = [jest.fn(), jest.fn()];
  const outcomes = Promise.all([
    user.hook(preToolUse("Bash", { command: "rm -rf build" })),
    client.callTool({ name: "write_file", arguments: { path, content: "hi" } }, { onprogress }),
    session.wrap("create_task", run)({}, { onWaiting }),
  ]);
  await user.hasCards(3);
  await eventually(() =>
    expect([onprogress, onWaiting].map(({ mock }) => mock.calls.length)).not.toContain(0),
  );
  const cards = await user.cards();

  await server.kill();
  await server.start();
  expect(await user.cards()).toEqual(cards);
  for (const card of cards) await user.allow(card);

  const [hooked, proxied, created] = await outcomes;
  expect(permissionOf(hooked).decision).toBe("allow");
  expect(proxied.isError).toBeUndefined();
  expect(readFileSync(path, "utf8")).toBe("hi");
  expect(created).toBe("created");
  expect(run).toHaveBeenCalledTimes(1);
});
