import { normalize, relative } from "node:path";
import ignore from "ignore";
import picomatch from "picomatch";
import { z } from "zod";
import { inspect, type Effects } from "../../policy";
import { outputOf } from "../sandbox/process";
import { locate, MAX_FILE_BYTES, readText } from "./file-access";
import { defineTool, failure, success, type ToolContext } from "./tool";

const DEFAULT_LIMIT = 250;
const SKIPPED_FOLDERS = ["(", "-name", ".git", "-o", "-name", "node_modules", ")", "-type", "d"];
// Each system's grep has `\d`, `\b` and lazy quantifiers, under a different option.
const PATTERN_SYNTAX = process.platform === "linux" ? "-P" : "-E";

const searchPath = z.string().default(".").describe("Where to search; the workspace by default");
const contextLines = z.int().min(0).optional();

export const glob = defineTool({
  name: "Glob",
  description: "Lists the files that match a pattern such as src/**/*.ts. It skips .git and node_modules.",
  input: z.object({ pattern: z.string().min(1), path: searchPath }),
  usesWorkspace: true,
  async run({ pattern, path }, context) {
    const root = locate(path, context);
    if (!wasJudged(root, context)) return failure("The pattern must lie within the path.");
    const matches = picomatch(pattern, { dot: true });
    const files = (await filesUnder(root, context)).filter(
      (file) => matches(relative(root, file)) || matches(normalize(file)),
    );
    return success(page(files.map((file) => shown(file, context))) || "No files found");
  },
});

const grepInput = z.strictObject({
  pattern: z.string().min(1).describe("A regular expression, matched within one line"),
  path: searchPath,
  glob: z.string().min(1).optional().describe("Only files that match, such as *.{ts,tsx}"),
  output_mode: z.enum(["content", "files_with_matches", "count"]).default("files_with_matches"),
  "-i": z.boolean().default(false).describe("Ignore letter case"),
  "-n": z.boolean().default(true).describe("Number the lines"),
  "-A": contextLines.describe("Lines to show after a match"),
  "-B": contextLines.describe("Lines to show before a match"),
  "-C": contextLines.describe("Lines to show on both sides"),
  head_limit: z.int().min(0).default(DEFAULT_LIMIT).describe("How many lines to return; 0 for all"),
  offset: z.int().min(0).default(0),
});
type GrepInput = z.infer<typeof grepInput>;

export const grep = defineTool({
  name: "Grep",
  description:
    "Searches the text of files. It skips .git, node_modules and what the workspace's .gitignore names.",
  input: grepInput,
  usesWorkspace: true,
  async run(input, context) {
    const listing = await runGrep(input, ["-l", "--null"], await filesToSearch(input, context), context);
    const files = splitNames(listing).filter((file) => wasJudged(file, context));
    const lines =
      input.output_mode === "files_with_matches"
        ? files
        : (await runGrep(input, displayOptions(input), files, context)).split("\n").filter(Boolean);
    return success(page(lines, input.offset, input.head_limit || Infinity) || "No matches found");
  },
});

async function filesUnder(root: string, { workspace, signal }: ToolContext): Promise<string[]> {
  const below = ["-mindepth", "1", ...SKIPPED_FOLDERS, "-prune", "-o", "-type", "f", "-print0"];
  const script = 'if [ -f "$1" ]; then printf "%s\\0" "$1"; else find -H "$@"; fi';
  const finished = await workspace.run(["sh", "-c", script, "sh", root, ...below], {
    signal,
    maxBytes: MAX_FILE_BYTES,
  });
  const listing = outputOf(finished);
  if (listing.isCut) throw new Error("There are too many files there. Give a narrower path.");
  return splitNames(listing.text()).sort();
}

async function filesToSearch({ path, glob }: GrepInput, context: ToolContext): Promise<string[]> {
  const root = locate(path, context);
  const rules = ignore().add(await readText(".gitignore", context).catch(() => ""));
  const isIgnored = (file: string) => ignore.isPathValid(file) && rules.ignores(file);
  const matches = globFilter(glob);
  // Someone who names an ignored folder means to search it.
  const keepsIgnored = isIgnored(`${shown(root, context)}/`);
  return (await filesUnder(root, context))
    .map((file) => shown(file, context))
    .filter((file) => matches(file) && (keepsIgnored || !isIgnored(file)));
}

async function runGrep(
  input: GrepInput,
  options: string[],
  files: string[],
  context: ToolContext,
): Promise<string> {
  if (files.length === 0) return "";
  const search = [
    "grep",
    PATTERN_SYNTAX,
    "-I",
    ...(input["-i"] ? ["-i"] : []),
    ...options,
    "-e",
    input.pattern,
    "--",
  ];
  const finished = await context.workspace.run(["xargs", "-0", ...search], {
    signal: context.signal,
    input: files.join("\0"),
    maxBytes: MAX_FILE_BYTES,
  });
  // xargs has one status for "nothing matched" and for an error, but only an error says something.
  const foundNothing = !finished.killedFor && finished.stderr.text() === "";
  return (foundNothing ? finished.stdout : outputOf(finished)).text();
}

function displayOptions(input: GrepInput): string[] {
  if (input.output_mode === "count") return ["-H", "-c"];
  const around = (["-A", "-B", "-C"] as const).flatMap((option) =>
    input[option] ? [option, `${input[option]}`] : [],
  );
  return ["-H", ...(input["-n"] ? ["-n"] : []), ...around];
}

/** Whether reading a path is of a kind that the gate was told of. A search never shows more than was judged. */
function wasJudged(path: string, { effects, workspace }: ToolContext): boolean {
  const kindsOf = ({ parts }: Effects) => parts.flatMap((part) => part.effects.map(({ kind }) => kind));
  const reading = inspect({ tool: "Read", input: { file_path: path } }, workspace.files());
  return kindsOf(reading).every((kind) => kind === "read" || kindsOf(effects).includes(kind));
}

/** Takes globs apart from each other by spaces or commas. One with no slash matches a file's name; `!` excludes. */
function globFilter(globs = ""): (file: string) => boolean {
  const patterns = globs.split(/[\s,]+(?![^{]*\})/).filter(Boolean);
  const excluded = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  const included = patterns.filter((pattern) => !pattern.startsWith("!"));
  const matcher = (list: string[]) =>
    picomatch(
      list.map((glob) => (glob.includes("/") ? glob : `**/${glob}`)),
      { dot: true },
    );
  const [isExcluded, isIncluded] = [matcher(excluded), matcher(included)];
  return (file) => !isExcluded(file) && (included.length === 0 || isIncluded(file));
}

function splitNames(listing: string): string[] {
  return listing.split("\0").filter(Boolean);
}

function shown(file: string, { workspace }: ToolContext): string {
  const inside = `${workspace.folder}/`;
  return file.startsWith(inside) ? file.slice(inside.length).replace(/^(\.?\/)+/, "") : file;
}

function page(lines: string[], offset = 0, limit = DEFAULT_LIMIT): string {
  const left = lines.length - offset - limit;
  return [...lines.slice(offset, offset + limit), ...(left > 0 ? [`[cut: ${left} more lines]`] : [])].join(
    "\n",
  );
}
