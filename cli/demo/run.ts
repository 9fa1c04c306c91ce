import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { createLog } from "../server-options";
import { answerForYou, askYou } from "./answers";
import { Api } from "./api";
import { play } from "./play";
import { showRecord } from "./record";
import { DECLARED_TOOLS, SCENES } from "./scenes";
import { columns, dim, heading, say, wrap } from "./screen";
import { DemoSession } from "./session";
import { playTeamRule } from "./team-rule";

const INTRODUCTION =
  "A scripted agent makes seven tool calls. The gate, the tools and the record are real. It all happens in a temporary folder, which is removed afterwards.";

const NEXT_STEPS = [
  ["countersign serve", "start a server, with its web console"],
  ["countersign connect claude-code", "put Claude Code behind it"],
  ["countersign rules --help", "state your team's own policy"],
  ["countersign mcp --help", "put any MCP server behind it"],
];

interface TaskTracker {
  startTaskTracker(): Promise<{ url: string }>;
}

/** A folder that goes with the process, however that ends. */
function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "countersign-demo-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  return folder;
}

/** Starts a server that takes none of this machine's settings, so that it can never reach a real database. */
async function setUp(): Promise<Api> {
  // The embedded database is WebAssembly. Optimising it costs more than a minute's use gives back.
  setFlagsFromString("--liftoff-only");
  const token = randomUUID();
  const { readSettings } = await import("../../settings");
  const { startServer } = await import("../start-server");
  const settings = readSettings({
    PORT: "0",
    COUNTERSIGN_DATA: temporaryFolder(),
    BOOTSTRAP_TOKEN: token,
    PASSWORD_HASH_COST: "1",
  });
  const server = await startServer(settings, await createLog("error"));
  const { startTaskTracker } = createRequire(__filename)("../../../examples/task-tracker.js") as TaskTracker;

  const api = new Api(server.url);
  await api.setUp(token, process.env.USER?.trim() || "you");
  await api.send("PUT", "/v1/mcp-servers/tasks", { url: (await startTaskTracker()).url });
  await api.send("POST", "/v1/tools", { tools: DECLARED_TOOLS });
  say(
    dim(
      server.sandboxed
        ? "Ready. The agent's commands run in a sandbox."
        : "Ready. There is no sandbox here, so its commands run directly in that folder.",
    ),
  );
  return api;
}

export async function runDemo(yes: boolean): Promise<void> {
  heading("◆", "Countersign: a risky call waits for a person, and then runs once");
  say(...wrap(INTRODUCTION), "", dim("Starting a server with its own database…"));
  const api = await setUp();
  const session = new DemoSession(api);
  const answer = yes ? answerForYou : askYou();
  for (const [place, { title, steps }] of SCENES.entries()) {
    heading(place + 1, title);
    await play(api, session, steps, answer);
  }
  heading(SCENES.length + 1, "Your team writes its own rule, and the agent meets it");
  await playTeamRule(api, session);
  heading(SCENES.length + 2, "The audit log says who allowed what");
  await showRecord(api, session.id);
  heading("◆", "Next");
  say(...columns(NEXT_STEPS.map(([command = "", purpose = ""]) => [command, dim(purpose)])));
  // Nothing that the server holds is kept, so it need not be stopped in good order.
  process.stdout.write("\n", () => process.exit());
}
