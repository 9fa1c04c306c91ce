import { byGravity, type Effect, type Effects, gravestOf, type Part, TRAITS } from "./effects";
import { partsByHarm } from "./harm";
import { filesInPatch } from "./patch";
import { PUSH_KINDS } from "./push";
import { isAt, startFolder } from "./risky-parts";
import type { Decision, ToolCall } from "./types";
import { countsAs, parseMcpTool, PATCH_TOOL } from "./tools";
import { clip, quoted, visible } from "./visible";

const COMMAND_LIMIT = 160;
const MAX_RISKY_PARTS = 4;
const MAX_HIDDEN_FAULTS = 3;
const MAX_FIELDS = 4;

/** More items than can show at either end of a field. */
const LIST_END = 100;

type Input = ToolCall["input"];

const SENTENCES = new Map<string, (input: Input) => string>([
  ["Read", (input) => `Read ${field(input.file_path)}`],
  ["Write", (input) => `${input.content === "" ? "Empty the file" : "Write"} ${field(input.file_path)}`],
  ["Edit", (input) => `Edit ${field(input.file_path)}`],
  ["NotebookEdit", (input) => `Edit the notebook ${field(input.notebook_path)}`],
  [PATCH_TOOL, (input) => `Patch ${patchedFiles(textOf(input.patch))}`],
  ["Glob", (input) => `List files matching ${field(input.pattern)}${within(input)}`],
  ["Grep", (input) => `Search for ${field(input.pattern)}${within(input)}`],
  ["WebFetch", (input) => `Fetch ${address(input.url)}`],
  ["WebSearch", (input) => `Search the web for ${field(input.query)}`],
  ["AskUserQuestion", (input) => `Ask ${questions(input.questions)}`],
]);

/** One line on what a call would do, made from its input and never from the model's own description. */
export function summarize({ tool, input }: ToolCall, effects: Effects, decision?: Decision): string {
  if (countsAs(tool) === "Bash") {
    const run = gravestOf(effects, ["leaves_sandbox"]) ? "Outside the sandbox, run" : "Run";
    return `${run} ${describeCommand(textOf(input.command), effects, decision)}`;
  }
  const sentence = SENTENCES.get(tool)?.(input);
  return sentence === undefined ? summarizeOtherTool(tool, input) : sentence + destination(input, effects);
}

function describeCommand(command: string, effects: Effects, decision?: Decision): string {
  const push = gravestOf(effects, ["push"]);
  const pushed = push ? `, which pushes ${visible(push.effect.subject)}` : "";
  const whole = withoutMargins(command);
  const start = startFolder(effects);
  const where = inFolder(start, ".");
  if (whole.length <= COMMAND_LIMIT) return `${quoted(whole, COMMAND_LIMIT)}${where}${pushed}`;
  const risky = notableParts(effects, decision);
  if (risky.length === 0)
    return `${quoted(whole, COMMAND_LIMIT)} (${whole.length} characters)${where}${pushed}`;
  const shown = risky.slice(0, MAX_RISKY_PARTS).map((part) => excerpt(part) + inFolder(part.folder, start));
  if (risky.length > shown.length) shown.push(`${risky.length - shown.length} more to check`);
  return `a command of ${whole.length} characters${where}, with ${shown.join(", ")}${pushed}`;
}

/** Names a folder, unless it is unknown or the one that a reader would assume. */
function inFolder(folder: Part["folder"], assumed: string | null): string {
  return folder && folder !== assumed ? ` in ${quoted(folder, 80)}` : "";
}

/** Only what the shell skips is dropped. `trim` would also drop a `\r` or a no-break space, which it does not. */
function withoutMargins(command: string): string {
  let end = command.length;
  while (end > 0 && " \t\n".includes(command.charAt(end - 1))) end--;
  return command.slice(0, end).replace(/^[ \t\n]+/, "");
}

function isRisky({ kind }: Effect): boolean {
  return TRAITS[kind].inRange !== "always" || (kind !== "push" && PUSH_KINDS.some((push) => push === kind));
}

/**
 * The most harmful first, and each text once however often a loop repeats it. The part that the decision names is
 * always among the first few. With nothing risky in the command, they are the parts that change something.
 */
function notableParts(effects: Effects, decision?: Decision): Part[] {
  const risky = partsByHarm(effects, isRisky);
  const found = risky.length > 0 ? risky : partsByHarm(effects, ({ kind }) => !TRAITS[kind].onlyReads);
  // The summary starts by saying so, and that part is no text of the command.
  const isWritten = ({ effects }: Part): boolean => !effects.some(({ kind }) => kind === "leaves_sandbox");
  const ordered = found.map(({ part }) => part).filter(isWritten);
  const isNamed = (part: Part): boolean => isAt(part, decision?.span);
  const named = ordered.find(isNamed) ?? effects.parts.find(isNamed);
  if (named) ordered.splice(MAX_RISKY_PARTS - 1, 0, named);
  const byText = new Map<string, Part>();
  for (const part of ordered) if (!byText.has(part.text)) byText.set(part.text, part);
  return [...byText.values()];
}

/** A part's text, followed by what is at fault in it where the text does not show that. */
function excerpt(part: Part): string {
  const text = quoted(part.text, 80);
  const subjects = new Set(
    part.effects
      .filter(isRisky)
      .sort(byGravity)
      .map(({ subject }) => subject),
  );
  const hidden = [...subjects].filter((subject) => !text.includes(visible(subject)));
  const shown = hidden.slice(0, MAX_HIDDEN_FAULTS).map((subject) => quoted(subject, 80));
  if (hidden.length > shown.length) shown.push("and more");
  return shown.length > 0 ? `${text} (${shown.join(", ")})` : text;
}

/** Where a file tool really goes, when that is out of range and its input does not say so. */
function destination(input: Input, effects: Effects): string {
  const kinds = ["secret_read", "secret_write", "protected_write", "outside_write", "outside_read"] as const;
  const path = gravestOf(effects, kinds)?.effect.subject;
  const named = textOf(input.file_path ?? input.notebook_path ?? input.path);
  return path === undefined || named === path || named.endsWith(`/${path}`)
    ? ""
    : `, reaching ${quoted(path)}`;
}

function summarizeOtherTool(tool: string, input: Input): string {
  const mcp = parseMcpTool(tool);
  const name = mcp ? `${quoted(mcp.name)} on ${quoted(mcp.server)}` : quoted(tool);
  const entries = Object.entries(input);
  const shown = entries
    .slice(0, MAX_FIELDS)
    .map(([key, value]) => `${visible(clip(key, 30))} ${field(value, 60)}`);
  if (entries.length > shown.length) shown.push(`${entries.length - shown.length} more`);
  return shown.length > 0 ? `Call ${name} with ${shown.join(", ")}` : `Call ${name}`;
}

/** A long user name could push the host out of sight, so the host is named apart when it is not plain. */
function address(url: unknown): string {
  const text = textOf(url);
  const parsed = URL.canParse(text) ? new URL(text) : null;
  const plain = parsed === null || (text.startsWith(parsed.origin) && !parsed.username && text.length <= 120);
  return plain ? quoted(text) : `${quoted(text)} from ${quoted(parsed.host, 260)}`;
}

function patchedFiles(patch: string): string {
  const files = filesInPatch(patch);
  const shown = files
    .slice(0, MAX_FIELDS)
    .map(({ path, isRemoved }) => field(path) + (isRemoved ? " (removed)" : ""));
  if (files.length > shown.length) shown.push(`${files.length - shown.length} more`);
  return shown.join(", ") || "no file";
}

function questions(list: unknown): string {
  const [first, ...others] = Array.isArray(list) ? (list as ({ question?: unknown } | null)[]) : [];
  return field(first?.question) + (others.length > 0 ? ` and ${others.length} more` : "");
}

function within(input: Input): string {
  return input.path ? ` in ${field(input.path)}` : "";
}

function field(value: unknown, limit?: number): string {
  return quoted(typeof value === "string" ? value : (JSON.stringify(value, endsOfList) ?? ""), limit);
}

/** Only the two ends of a field are shown, and a list may take megabytes. */
function endsOfList(_key: string, value: unknown): unknown {
  const isLong = Array.isArray(value) && value.length > 2 * LIST_END;
  return isLong ? [...value.slice(0, LIST_END), ...value.slice(-LIST_END)] : value;
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}
