import { posix } from "node:path";
import type { Files } from "./files";
import { parentOf } from "./names";

export interface Setting {
  /** `section.subsection.name`, in lower case. */
  key: string;
  value: string;
  file: string;
}

const MAX_INCLUDE_DEPTH = 4;
const MAX_FILES = 32;
const LINE = /^\s*(?:\[([\w.-]+)(?:\s+"((?:\\.|[^"\\])*)")?\]\s*)?(?:([A-Za-z][\w-]*)\s*=(.*))?/;

const CREDENTIAL = new RegExp(
  [
    String.raw`://[^/@\s:]*:[^/@\s]+@`,
    // A user name alone is a token if it is too long for a person's.
    String.raw`https?://[^/@\s]{20,}@`,
    String.raw`(token|pass|passwd|password|secret|api[-_]?key|extraheader)\s*=\s*\S`,
    String.raw`\b(gh[pousr]_|github_pat_|glpat-)\w`,
    String.raw`\bauthorization:`,
  ].join("|"),
);

/** Whether a line of git's settings, or `key=value`, holds a password or a token. */
export function holdsCredential(text: string): boolean {
  return CREDENTIAL.test(text.toLowerCase());
}

/** The settings in these files, in order, with all that they include under any condition. */
export function readGitConfig(files: Files, paths: string[]): Setting[] {
  const settings: Setting[] = [];
  let count = 0;
  function read(file: string, depth: number): void {
    if (depth > MAX_INCLUDE_DEPTH || ++count > MAX_FILES) return;
    for (const { key, value } of parse(files.readText(file) ?? "")) {
      settings.push({ key, value, file });
      if (isInclude(key)) read(settingPath(value, parentOf(file), files), depth + 1);
    }
  }
  for (const path of paths) read(path, 0);
  return settings;
}

export function isInclude(key: string): boolean {
  return /^include(if\..*)?\.path$/.test(key);
}

/** Where a setting's value leads, as a path. */
export function settingPath(value: string, from: string, { home }: Files): string {
  return posix.resolve(from, value.startsWith("~/") ? home + value.slice(1) : value);
}

function* parse(text: string): Generator<Omit<Setting, "file">> {
  let section = "";
  for (const line of text.replace(/\\\r?\n/g, "").split(/\r?\n/)) {
    const [, heading, subsection, name, value = ""] = LINE.exec(line) ?? [];
    if (heading !== undefined) section = subsection === undefined ? heading : `${heading}.${subsection}`;
    if (name !== undefined) yield { key: `${section}.${name}`.toLowerCase(), value: unquoted(value) };
  }
}

function unquoted(value: string): string {
  return value.replace(/"((?:\\.|[^"\\])*)"|[#;].*/g, "$1").trim();
}
