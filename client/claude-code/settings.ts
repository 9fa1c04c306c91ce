import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseExact, stringifyExact } from "../exact-json";
import { isObject, messageOf, type JsonObject } from "../http";
import { readIfPresent, replaceFile } from "../private-files";
import { GATING_EVENTS, HOOK_EVENTS } from "./events";

// Claude Code shows it while a hook runs. It also marks our hooks, wherever the package was installed.
const STATUS_MESSAGE = "Checking with Countersign";
// A request can live for 24 hours, and its approval as long again in a paused session.
const GATE_TIMEOUT_SECONDS = 49 * 60 * 60;
const OTHER_TIMEOUT_SECONDS = 30;

interface HookGroup {
  hooks: unknown[];
}

export function settingsPath(scope: "project" | "user"): string {
  if (scope === "project") return resolve(".claude", "settings.local.json");
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json");
}

/** Makes `words` the command of our hooks, in place of any earlier ones. Returns whether the file changed. */
export function addHooks(path: string, words: string[]): boolean {
  const command = words.map(quoteForShell).join(" ");
  return editHooks(path, (hooks) => {
    for (const event of HOOK_EVENTS) {
      const guard = GATING_EVENTS.includes(event)
        ? { timeout: GATE_TIMEOUT_SECONDS, onFailure: "block" }
        : { timeout: OTHER_TIMEOUT_SECONDS };
      const ours = { type: "command", command, ...guard, statusMessage: STATUS_MESSAGE };
      hooks[event] = [...withoutOurs(hooks[event] ?? []), { hooks: [ours] }];
    }
  });
}

/** Returns whether there were any hooks of ours to remove. */
export function removeHooks(path: string): boolean {
  return editHooks(path, (hooks) => {
    for (const event of HOOK_EVENTS.filter((event) => hooks[event]?.some(holdsOurs))) {
      const others = withoutOurs(hooks[event] ?? []);
      if (others.length > 0) hooks[event] = others;
      else delete hooks[event];
    }
  });
}

export function hooksAreDisabled(path: string): boolean {
  return parseSettings(path, readIfPresent(path)).disableAllHooks === true;
}

function isOurs(hook: unknown): boolean {
  return isObject(hook) && hook.statusMessage === STATUS_MESSAGE;
}

function holdsOurs(group: unknown): group is HookGroup {
  return isObject(group) && Array.isArray(group.hooks) && group.hooks.some(isOurs);
}

function withoutOurs(groups: unknown[]): unknown[] {
  return groups.flatMap((group) => {
    if (!holdsOurs(group)) return [group];
    const hooks = group.hooks.filter((hook) => !isOurs(hook));
    return hooks.length > 0 ? [{ ...group, hooks }] : [];
  });
}

function editHooks(path: string, edit: (hooks: Record<string, unknown[] | undefined>) => void): boolean {
  const text = readIfPresent(path);
  const settings = parseSettings(path, text);
  const hooks = settings.hooks ?? {};
  if (!isObject(hooks) || HOOK_EVENTS.some((event) => !Array.isArray(hooks[event] ?? []))) {
    throw new Error(`"hooks" in ${path} must map each event to a list. The file was left as it is.`);
  }
  const before = JSON.stringify(hooks);
  edit(hooks as Record<string, unknown[]>);
  if (JSON.stringify(hooks) === before) return false;

  settings.hooks = Object.keys(hooks).length > 0 ? hooks : undefined;
  const indent = text?.match(/^[ \t]+(?=")/m)?.[0] ?? "  ";
  const edited = `${stringifyExact(settings, indent)}\n`;
  mkdirSync(dirname(path), { recursive: true });
  // Settings are often a link into a repository of dotfiles.
  if (existsSync(path)) replaceFile(realpathSync(path), edited, statSync(path).mode);
  else replaceFile(path, edited, 0o644);
  return true;
}

function parseSettings(path: string, text = ""): JsonObject {
  try {
    const settings: unknown = parseExact(text.trim() || "{}");
    if (!isObject(settings)) throw new Error("it holds no object");
    return settings;
  } catch (error) {
    // The parser may quote the file, and settings can hold secrets.
    const fault = messageOf(error).replace(/, (\.\.\.)?".*/s, "");
    throw new Error(`${path} is not valid JSON settings (${fault}). The file was left as it is.`);
  }
}

function quoteForShell(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
