import { posix } from "node:path";
import { filesInPatch } from "./patch";
import { expandBraces } from "./paths/braces";
import { inSessionTemp } from "./paths/walls";
import { hasWildcard } from "./paths/wildcard";
import { ripgrepReach } from "./programs/ripgrep";
import type { ToolCall } from "./types";
import { isFlagSet, PATCH_TOOL } from "./tools";
import { homeOf, type Inspector } from "./inspector";

type Input = ToolCall["input"];

/** What each built-in tool but `Bash` does with its input. */
export const FILE_TOOLS = new Map<string, (input: Input, inspector: Inspector) => void>([
  [
    "Read",
    (input, inspector) => paths(input, "file_path", inspector).forEach((path) => inspector.read(path)),
  ],
  [
    "Write",
    (input, inspector) => paths(input, "file_path", inspector).forEach((path) => inspector.output(path)),
  ],
  [
    "Edit",
    (input, inspector) => paths(input, "file_path", inspector).forEach((path) => inspector.output(path)),
  ],
  [
    "NotebookEdit",
    (input, inspector) => paths(input, "notebook_path", inspector).forEach((path) => inspector.output(path)),
  ],
  [PATCH_TOOL, patch],
  ["Glob", glob],
  ["Grep", grep],
  ["WebFetch", (input, inspector) => inspector.note("web", typeof input.url === "string" ? input.url : "")],
  [
    "WebSearch",
    (input, inspector) => inspector.note("web", typeof input.query === "string" ? input.query : ""),
  ],
]);

/** Each way that a tool may read a path: as the kernel would, or after trimming it and folding `..` away. */
function paths(input: Input, field: string, inspector: Inspector): string[] {
  const given = input[field];
  if (typeof given !== "string" || given.trim() === "" || given.includes("\0")) {
    inspector.note("invalid_input", field);
    return [];
  }
  return readingsOf(inspector.disk ? inSessionTemp(given, inspector.disk.files) : given, inspector);
}

function readingsOf(path: string, inspector: Inspector): string[] {
  const expanded = (text: string): string =>
    text.replace(/^~[^/]*/, (user) => (user === "~" ? homeOf(inspector.disk) : `/${user}`));
  return [...new Set([expanded(path), posix.normalize(expanded(path.trim()))])];
}

/** Nothing rewrites a patch, so its `/tmp` is the host's. */
function patch(input: Input, inspector: Inspector): void {
  const files = typeof input.patch === "string" ? filesInPatch(input.patch) : [];
  if (files.length === 0 || files.some(({ path }) => path.trim() === "" || path.includes("\0")))
    return inspector.note("invalid_input", "patch");
  for (const { path, isRemoved } of files) {
    for (const reading of readingsOf(path, inspector)) inspector.write(reading);
    if (isRemoved) inspector.note("file_removal", path.trim());
  }
}

/** Some agents search several folders at once. */
function roots(input: Input, inspector: Inspector): string[] {
  const given: unknown[] = [input.path].flat();
  return (given.length > 0 ? given : [""]).flatMap((path) =>
    path === undefined || path === null || path === "" ? ["."] : paths({ path }, "path", inspector),
  );
}

/** It lists names and opens nothing, so what counts is the folder that the pattern starts from. */
function glob(input: Input, inspector: Inspector): void {
  const patterns = paths(input, "pattern", inspector).flatMap((pattern) => {
    const choices = expandBraces(pattern);
    if (!choices) inspector.note("too_many_paths", pattern);
    return choices ?? [];
  });
  for (const root of roots(input, inspector)) {
    for (const pattern of patterns) {
      const segments = pattern.split("/");
      const wild = segments.findIndex(hasWildcard);
      const fixed = wild === -1 ? pattern : segments.slice(0, wild).join("/") + (wild > 0 ? "/" : "");
      if (wild !== -1 && segments.includes("..", wild)) inspector.note("unresolved_path", pattern);
      inspector.read(fixed.startsWith("/") ? fixed : fixed === "" ? root : `${root}/${fixed}`);
    }
  }
}

/** Claude Code runs ripgrep over hidden files too, less git's own, and splits `glob` at spaces and commas. */
function grep(input: Input, inspector: Inspector): void {
  const { glob = "", type = "" } = input;
  if (typeof (glob ?? "") !== "string") return inspector.note("invalid_input", "glob");
  const globs = String(glob ?? "")
    .split(/\s+/)
    .flatMap((pattern) => (pattern.includes("{") ? pattern : pattern.split(",")))
    .filter((pattern) => pattern !== "");
  const filters = {
    hidden: true,
    globs: ["!.git", ...globs],
    types: typeof type === "string" && type ? [type] : [],
    unrestricted: isFlagSet(input.no_ignore),
  };
  for (const root of roots(input, inspector)) inspector.search(root, ripgrepReach(inspector, root, filters));
}
