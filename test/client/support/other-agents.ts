// The real Codex, Gemini CLI and Copilot CLI, each set up as a person would, with a mock model and no telemetry.
import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { listedHooks } from "../../../client/adapters/codex/listed-hooks";
import { atEnd } from "../../support";
import { FILESYSTEM_SERVER } from "./machine";
import { startAnthropic, startGemini, startOpenAi } from "./mock-models";

/** Skipped where the program is absent, but never in CI. */
export const describeWith = (program) =>
  spawnSync("which", [program]).status === 0 || process.env.CI === "true" ? describe : describe.skip;

const mcpServer = ({ project }) => ({ command: process.execPath, args: [FILESYSTEM_SERVER, project] });

/** Resolves with what the model was told of each call. */
async function run(machine, model, program, args, env) {
  atEnd(() => model.close());
  const { code, stderr } = await machine.start(program, args, "", env);
  expect({ code, stderr }).toMatchObject({ code: 0 });
  return model.told;
}

export const codex = {
  setUp(machine) {
    machine.write({
      "../.codex/config.toml": `model = "gpt-5.5"
        check_for_update_on_startup = false
        model_provider = "mock"
        model_providers.mock = { name = "mock", base_url = "http://127.0.0.1:1", wire_api = "responses" }
        analytics.enabled = false
        feedback.enabled = false
        otel.metrics_exporter = "none"
        features = { plugins = false, apps = false }
        mcp_servers.files = { command = "node", args = ${JSON.stringify(mcpServer(machine).args)} }
        projects."${machine.project}".trust_level = "trusted"\n`,
    });
  },
  /** What `/hooks` does. */
  async trust(machine) {
    for (const { key, currentHash } of await listedHooks(machine.project, machine.env)) {
      const line = `hooks.state."${key}".trusted_hash = "${currentHash}"\n`;
      appendFileSync(join(machine.home, ".codex/config.toml"), line);
    }
  },
  shell: (cmd, more = {}) => ({ name: "exec_command", input: { cmd, ...more } }),
  read: (path) => ({ name: "view_image", input: { path } }),
  mcp: (name, input) => ({ name, namespace: "mcp__files", input }),
  async run(machine, calls, flags = ["--sandbox", "danger-full-access"]) {
    const model = await startOpenAi(calls);
    const address = `model_providers.mock.base_url="${model.url}/v1"`;
    return run(machine, model, "codex", ["exec", "--config", address, ...flags, "Do the chores"], {});
  },
};

export const gemini = {
  setUp(machine) {
    const settings = {
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      security: { auth: { selectedType: "gemini-api-key" } },
      mcpServers: { files: mcpServer(machine) },
    };
    machine.write({ "../.gemini/settings.json": JSON.stringify(settings) });
  },
  trust: ({ write, project }) =>
    write({ "../.gemini/trustedFolders.json": JSON.stringify({ [project]: "TRUST_FOLDER" }) }),
  shell: (command, more = {}) => ({ name: "run_shell_command", input: { command, ...more } }),
  read: (file_path) => ({ name: "read_file", input: { file_path } }),
  mcp: (name, input) => ({ name: `mcp_files_${name}`, input }),
  async run(machine, calls) {
    const model = await startGemini(calls);
    const env = { GEMINI_API_KEY: "mock", GOOGLE_GEMINI_BASE_URL: model.url };
    return run(machine, model, "gemini", ["--yolo", "-m", "gemini-2.5-pro", "-p", "Do the chores"], env);
  },
};

export const copilot = {
  setUp(machine) {
    const mcpServers = { files: { ...mcpServer(machine), tools: ["*"] } };
    machine.write({ "../.copilot/mcp-config.json": JSON.stringify({ mcpServers }) });
  },
  trust: ({ write, project }) =>
    write({
      "../.copilot/config.json": `// Its own comment\n${JSON.stringify({ trustedFolders: [project] })}`,
    }),
  shell: (command) => ({ name: "bash", input: { command, description: "A chore" } }),
  read: (path) => ({ name: "view", input: { path } }),
  mcp: (name, input) => ({ name: `files-${name}`, input }),
  /** Its own prompts are on, and with nobody to answer them they deny. */
  async run(machine, calls) {
    const model = await startAnthropic(calls);
    return run(machine, model, "copilot", ["-p", "Do the chores"], {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_BASE_URL: model.url,
      COPILOT_PROVIDER_API_KEY: "mock",
      COPILOT_MODEL: "gpt-5.5",
    });
  },
};
