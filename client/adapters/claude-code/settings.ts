import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { editSettings, type HookEntries, readSettings, setHooks } from "../../hook/settings-file";
import type { JsonObject } from "../../http";
import { shellWords } from "../../shell-words";

// Claude Code shows it while a hook runs. It also marks our hooks, wherever the package was installed.
const STATUS_MESSAGE = "Checking with Countersign";
// A request can live for 24 hours, and its approval as long again in a paused session.
const GATING = { timeout: 49 * 60 * 60, onFailure: "block" };
const REPORTING = { timeout: 30 };

const EVENTS = {
  PreToolUse: GATING,
  PreSkillShellCommand: GATING,
  PostToolUse: REPORTING,
  PostToolUseFailure: REPORTING,
  UserPromptSubmit: REPORTING,
  SessionEnd: REPORTING,
};

const isOurs = ({ statusMessage }: JsonObject) => statusMessage === STATUS_MESSAGE;

export function settingsPath(scope: "project" | "user"): string {
  if (scope === "project") return resolve(".claude", "settings.local.json");
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json");
}

/** Makes `words` the command of our hooks, in place of any earlier ones. Returns whether the file changed. */
export function addHooks(path: string, words: string[]): boolean {
  const command = shellWords(words);
  const entries: HookEntries = {};
  for (const [event, limits] of Object.entries(EVENTS)) {
    entries[event] = { type: "command", command, ...limits, statusMessage: STATUS_MESSAGE };
  }
  return editSettings(path, (settings) => setHooks(settings, entries, isOurs));
}

/** Returns whether there were any hooks of ours to remove. */
export function removeHooks(path: string): boolean {
  return editSettings(path, (settings) => setHooks(settings, {}, isOurs));
}

export function hooksAreDisabled(path: string): boolean {
  return readSettings(path).disableAllHooks === true;
}
