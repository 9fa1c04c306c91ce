import { join } from "node:path";
import { type Connection, type Connector, hasOurStatus } from "../../connect/connector";
import { commandOf, hookEntries, readSettings, setHooks } from "../../connect/settings-file";
import { isObject, type JsonObject } from "../../http";
import { SHELL_PREFIX } from "../../installation";
import { claudeCode } from "./adapter";
import { userFolder } from "./folders";

// A request can live for 24 hours, and its approval as long again in a paused session.
const WAITING = { timeout: 49 * 60 * 60 };
const GATING = { ...WAITING, onFailure: "block" };
const REPORTING = { timeout: 30 };

const EVENTS = {
  PreToolUse: GATING,
  PreSkillShellCommand: GATING,
  PermissionRequest: WAITING,
  PostToolUse: REPORTING,
  PostToolUseFailure: REPORTING,
  PostToolBatch: REPORTING,
  UserPromptSubmit: REPORTING,
  SessionEnd: REPORTING,
};

const PREFIX_VARIABLE = "CLAUDE_CODE_SHELL_PREFIX";

const userFile = (): string => join(userFolder(), "settings.json");
const isOurPrefix = (prefix: unknown) => String(prefix).endsWith("/client/walls/shell-prefix.sh");
const prefixIn = ({ env }: JsonObject) => (isObject(env) ? env[PREFIX_VARIABLE] : undefined);

export const claudeCodeConnector: Connector = {
  adapter: claudeCode,
  program: "claude",
  projectFile: ".claude/settings.local.json",
  userFile,
  managedFile:
    process.platform === "darwin"
      ? "/Library/Application Support/ClaudeCode/managed-settings.json"
      : "/etc/claude-code/managed-settings.json",
  mergesEqualHooks: true,
  install(settings, connection) {
    const shared = connection && { command: connection.command, statusMessage: connection.status };
    setHooks(settings, hookEntries(EVENTS, shared), hasOurStatus);
    setPrefix(settings, connection);
  },
  gateIn: (settings) => commandOf(settings, "PreToolUse", hasOurStatus),
  obstacles,
  whyNotConfined,
};

function obstacles(path: string, folder: string): string[] {
  const settings = readSettings(path);
  // An administrator's hooks hold whatever a person's own settings say.
  const files = path === claudeCodeConnector.managedFile ? [path] : settingsFiles(path, folder);
  const deciding = files.find((file) => readSettings(file).disableAllHooks !== undefined);
  const prefix = prefixIn(settings);
  return [
    deciding && readSettings(deciding).disableAllHooks === true
      ? `${deciding} sets disableAllHooks, so nothing is gated. Remove that setting.`
      : [],
    isOurPrefix(prefix) && prefix !== SHELL_PREFIX
      ? `Its ${PREFIX_VARIABLE} is another installation's. Run \`countersign connect claude-code\` again.`
      : [],
  ].flat();
}

function whyNotConfined(path: string): string | null {
  const inFiles = settingsFiles(path, process.cwd()).map((file) => prefixIn(readSettings(file)));
  const isTaken = [process.env[PREFIX_VARIABLE], ...inFiles].some((each) => each && !isOurPrefix(each));
  if (isTaken) return `You have a ${PREFIX_VARIABLE} of your own, and the walls need that setting.`;
  // Claude Code takes what follows a space and a hyphen for the prefix's options.
  return SHELL_PREFIX.includes(" -") ? `Claude Code cannot start ${SHELL_PREFIX}, for its name.` : null;
}

/** The first of them that has a setting decides it. */
function settingsFiles(path: string, folder: string): string[] {
  const inProject = ["settings.local.json", "settings.json"].map((name) => join(folder, ".claude", name));
  return [...new Set([...inProject, userFile(), path])];
}

function setPrefix(settings: JsonObject, connection: Connection | null): void {
  const env = settings.env ?? {};
  if (connection?.mayConfine) {
    if (!isObject(env)) throw new Error('Its "env" must be an object.');
    settings.env = { ...env, [PREFIX_VARIABLE]: SHELL_PREFIX };
  } else if (isObject(env) && isOurPrefix(env[PREFIX_VARIABLE])) {
    delete env[PREFIX_VARIABLE];
    if (Object.keys(env).length === 0) delete settings.env;
  }
}
