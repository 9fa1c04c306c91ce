const { randomUUID } = require("node:crypto");
const { join } = require("node:path");
const { inspect, localFiles } = require("../../dist/policy");
const { compareRates, report, times } = require("./measure");
const { hundredRules, rulesFile } = require("./rules-file");
const { client, listening, newDatabase, serve } = require("./support");

const CONNECTIONS = 32;
const CALL = { tool: "Bash", input: { command: "cat package.json" } };

module.exports = async function gate() {
  const effects = inspect(CALL, localFiles({ workspace: join(__dirname, "../..") }));
  const server = await serve();
  const source = rulesFile(hundredRules(CALL.tool));
  await server.owner.api(
    `/v1/workspaces/${server.workspaceId}/rules`,
    { source, expected_revision: 0 },
    "PUT",
  );
  const ours = await times(CONNECTIONS, async () => {
    const { call } = await server.attach();
    return async () => {
      if (!(await call(CALL.input.command, { effects })).run) throw new Error("The call was not allowed.");
    };
  });
  const bare = client(
    (await listening([join(__dirname, "peers/bare-server.js")], { DATABASE_URL: await newDatabase() })).url,
  );
  const theirs = Array(CONNECTIONS).fill(() =>
    bare("/", { call_id: randomUUID(), attempt: "one", ...CALL, effects }),
  );

  const [verdicts, commits] = await compareRates([ours, theirs]);
  report("Allowed calls, with 100 team rules", "a second", verdicts, "a bare server", commits);
};
