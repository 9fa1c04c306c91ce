// An agent's JSON settings, which are the person's own: all but our hooks stays as it was.
import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { applyEdits, modify, stripComments } from "jsonc-parser";
import { parseExact, stringifyExact, unmarkNumbers } from "../exact-json";
import { isObject, messageOf, type JsonObject } from "../http";
import { readIfPresent, replaceFile } from "../private-files";

/** Our hook for each event. */
export type HookEntries = Record<string, JsonObject>;

export function readSettings(path: string): JsonObject {
  return parseSettings(path, stripComments(readIfPresent(path) ?? "", " "));
}

/** Returns whether the file changed. If `edit` throws, the file is left as it is. */
export function editSettings(
  path: string,
  edit: (settings: JsonObject) => void,
  allowsComments = false,
): boolean {
  const text = readIfPresent(path) ?? "";
  const settings = allowsComments ? readSettings(path) : parseSettings(path, text);
  const before = JSON.stringify(settings);
  const indent = text.match(/^[ \t]+(?=")/m)?.[0] ?? "  ";
  let edited: string;
  try {
    edit(settings);
    if (JSON.stringify(settings) === before) return false;
    edited =
      sizeOfComments(text) > 0
        ? withHooks(text, settings.hooks, indent)
        : `${stringifyExact(settings, indent)}\n`;
  } catch (error) {
    throw new Error(`${path} was left as it is. ${messageOf(error)}`);
  }
  mkdirSync(dirname(path), { recursive: true });
  // Settings are often a link into a repository of dotfiles.
  if (existsSync(path)) replaceFile(realpathSync(path), edited, statSync(path).mode);
  else replaceFile(path, edited, 0o644);
  return true;
}

function sizeOfComments(text: string): number {
  return text.replace(/\s/g, "").length - stripComments(text).replace(/\s/g, "").length;
}

/** Changes only the text of `hooks`, so that the comments around it stay. */
function withHooks(text: string, hooks: unknown, indent: string): string {
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  const edited = applyEdits(text, modify(text, ["hooks"], hooks, { formattingOptions }));
  if (sizeOfComments(edited) < sizeOfComments(text))
    throw new Error('Move the comments away from its "hooks" first.');
  return unmarkNumbers(edited);
}

/** A command hook for each event, with the fields that they share. With none of those, there are no hooks. */
export function hookEntries(events: HookEntries, shared: JsonObject | null): HookEntries {
  const entries = shared ? Object.entries(events) : [];
  return Object.fromEntries(entries.map(([event, own]) => [event, { type: "command", ...shared, ...own }]));
}

/** The command of our hook for an event, in the settings that `setHooks` writes. */
export function commandOf(
  { hooks }: JsonObject,
  event: string,
  isOurs: (hook: JsonObject) => boolean,
): string | undefined {
  const objectsIn = (list: unknown) => (Array.isArray(list) ? list.filter(isObject) : []);
  const groups = objectsIn(isObject(hooks) && hooks[event]);
  const ours = groups.flatMap((group) => objectsIn(group.hooks)).find(isOurs);
  return ours && String(ours.command);
}

/** Puts `entries` in place of all our hooks, in settings of the form `{ hooks: { EVENT: [{ hooks: [] }] } }`. */
export function setHooks(
  settings: JsonObject,
  entries: HookEntries,
  isOurs: (hook: JsonObject) => boolean,
): void {
  const hooks = settings.hooks ?? {};
  if (!isObject(hooks) || Object.keys(entries).some((event) => !Array.isArray(hooks[event] ?? []))) {
    throw new Error('Its "hooks" must map each event to a list.');
  }
  const before = JSON.stringify(hooks);
  for (const event of new Set([...Object.keys(hooks), ...Object.keys(entries)])) {
    const groups = hooks[event] ?? [];
    if (!Array.isArray(groups)) continue;
    const others = groups.flatMap((group: unknown) => withoutOurs(group, isOurs));
    if (entries[event]) hooks[event] = [...others, { hooks: [entries[event]] }];
    else if (others.length > 0) hooks[event] = others;
    else if (groups.length > 0) delete hooks[event];
  }
  if (JSON.stringify(hooks) !== before) settings.hooks = Object.keys(hooks).length > 0 ? hooks : undefined;
}

function withoutOurs(group: unknown, isOurs: (hook: JsonObject) => boolean): unknown[] {
  if (!isObject(group) || !Array.isArray(group.hooks) || group.hooks.length === 0) return [group];
  const hooks = group.hooks.filter((hook: unknown) => !isObject(hook) || !isOurs(hook));
  return hooks.length > 0 ? [{ ...group, hooks }] : [];
}

function parseSettings(path: string, text: string): JsonObject {
  try {
    const settings = parseExact(text.trim() || "{}");
    if (!isObject(settings)) throw new Error("it holds no object");
    return settings;
  } catch (error) {
    // The parser may quote the file, and settings can hold secrets.
    const fault = messageOf(error).replace(/, (\.\.\.)?".*/s, "");
    throw new Error(`${path} is not valid JSON settings (${fault}). The file was left as it is.`);
  }
}
