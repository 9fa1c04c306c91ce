// The values that a condition sees for one call. Each is made only when a condition reads it.
import { celError, type CelInput, celList, isCelList } from "@bufbuild/cel";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { InspectedCall } from "../call";
import { type EffectKind, type Part, TRAITS } from "../effects";
import { inspect } from "../inspect";
import { MAX_PART_PATHS, MAX_SUBJECT_LENGTH } from "../limits";
import { countsAs, PUSH_TOOL } from "../tools";
import { addressesInWords, scanAddresses } from "./addresses";
import type { Bindings } from "./cel/condition";
import { KNOWN_ARGS } from "./cel/rewrite";
import { type Variable, VARIABLES } from "./cel/types";
import type { Command } from "./commands";
import { type Origin, originName } from "./origins";
import { MAX_SESSION_TOOLS } from "./types";
import { shellQuoted, type Word } from "./wrappers";

/** All but the call itself that a condition may read. It is plain JSON, and is stored for replay. */
export interface CallContext {
  operation: string;
  session: { tools: string[]; agent: string; profile: string; hosted: boolean; confined: boolean };
  person: { email: string; teams: string[] };
  now: string;
  /** Of the input's addresses, in the order that `scanAddresses` gives them. */
  origins: Origin[];
  /** Where the platform's push tool would push. */
  branch?: string;
}

const UNKNOWN_WORD = celError("a word is unknown until the command runs");
const UNREAD_COMMAND = celError("the command is unknown until it runs, or could not be parsed");
const UNKNOWN_PATHS = celError("not every path of the call is known");
const UNKNOWN_PUSH = celError("where it pushes is not plain from the command");
const TOO_MANY_TOOLS = celError("the session has used too many different tools");
const TOO_MANY_ADDRESSES = celError("the input is too large to find all its addresses");

const HIDES_PATHS: EffectKind[] = ["unknown_word", "listed_paths", "unresolved_path", "invalid_input"];
const WRITING_PROGRAMS = /^(.*\/)?(tee|truncate|dd|unlink|shred|ln|install|patch|chmod|chown|chgrp)$/;
const PATH_KIND = /^(?:outside_|secret_|protected_)?(read|write)$/;

/** The library tells a plain object by its `constructor` key, which an input could set. */
class JsonMap extends Map<string, unknown> {
  override get(key: string): unknown {
    const value = super.get(key);
    if (typeof value !== "object" || value === null || value instanceof Map || isCelList(value)) return value;
    const converted = fromJson(value);
    this.set(key, converted);
    return converted;
  }

  override *values(): MapIterator<unknown> {
    for (const key of this.keys()) yield this.get(key);
  }

  override *entries(): MapIterator<[string, unknown]> {
    for (const key of this.keys()) yield [key, this.get(key)];
  }
}

function fromJson(value: unknown): CelInput {
  if (typeof value !== "object" || value === null) return (value ?? null) as CelInput;
  if (Array.isArray(value)) return celList(value.map(fromJson));
  return new JsonMap(Object.entries(value)) as Map<string, CelInput>;
}

/** The variables that are the same for each command of a call. */
export const OF_CALL: Record<
  Exclude<Variable, "command" | "push">,
  (call: InspectedCall, context: CallContext) => Bindings[string]
> = {
  tool: ({ tool }) => countsAs(tool),
  operation: (_, { operation }) => operation,
  input: ({ input }) => fromJson(input),
  paths: ({ effects }) => pathsOf(effects.parts),
  session: (_, { session }) =>
    session.tools.length < MAX_SESSION_TOOLS ? fromJson(session) : TOO_MANY_TOOLS,
  person: (_, { person }) => fromJson(person),
  now: (_, { now }) => timestampFromDate(new Date(now)),
  addresses: (call, context) => addressesOf(call, context),
};

/** Those of the whole call, or of one command alone. A shell's quotes and braces hide none. */
export function addressesOf(call: InspectedCall, { origins }: CallContext, only?: Part): Bindings[string] {
  const inText = scanAddresses(call.input);
  const inWords = addressesInWords(only ? [only] : call.effects.parts);
  if (!inText.isWhole || !inWords.isWhole) return TOO_MANY_ADDRESSES;
  const originOf = new Map(inText.addresses.map(({ value }, index) => [value, origins[index]]));
  const inOwnText = only ? scanAddresses(textOf(call, only)) : inText;
  const found = new Map([...inOwnText.addresses, ...inWords.addresses].map((each) => [each.value, each]));
  return fromJson(
    [...found.values()].map((address) => ({ ...address, origin: originName(originOf.get(address.value)) })),
  );
}

function textOf({ input }: InspectedCall, { span }: Part): string {
  return String(input.command).slice(span?.start, span?.end);
}

/** A shell call's input as if it held only this part, so that what allows one command cannot allow its neighbour. */
export function inputOfPart(call: InspectedCall, part: Part): CelInput {
  return fromJson({ ...call.input, command: textOf(call, part) });
}

/** The inspector notes the paths of such a command as read, since it cannot tell which of them it changes. */
function mayWriteItsPaths({ words, effects }: Part): boolean {
  return effects.some(({ kind, subject }) =>
    kind === "unknown_program"
      ? WRITING_PROGRAMS.test(subject)
      : kind === "discards_work" || (kind === "recursive_delete" && words[0] === "find"),
  );
}

export function pathsOf(parts: Part[]): Bindings[string] {
  const paths = new Map<string, { path: string; access: string }>();
  for (const part of parts) {
    const mayWrite = mayWriteItsPaths(part);
    const counts = new Map<string, number>();
    for (const { kind, subject } of part.effects) {
      const access = PATH_KIND.exec(kind)?.[1];
      const count = counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind) ?? 0;
      const isCut = access && (count >= MAX_PART_PATHS || subject.length >= MAX_SUBJECT_LENGTH - 1);
      if (isCut || TRAITS[kind].blind || HIDES_PATHS.includes(kind)) return UNKNOWN_PATHS;
      // A rule about `migrations/` holds in each worktree.
      const path = subject.replace(/^\.claude\/worktrees\/[^/]+\//, "");
      if (access) paths.set(`${access} ${path}`, { path, access });
      if (access && mayWrite && path !== ".") paths.set(`write ${path}`, { path, access: "write" });
    }
  }
  return fromJson([...paths.values()]);
}

export const NO_COMMAND: Command = { program: "", args: [], env: [], folder: "" };

export function commandBindings({ program, args, env, folder }: Command): Bindings {
  if (program === null) return { command: UNREAD_COMMAND, [KNOWN_ARGS]: UNREAD_COMMAND };
  const firstUnknown = args.indexOf(null);
  const fields = {
    program,
    args: firstUnknown === -1 ? (args as string[]) : UNKNOWN_WORD,
    env: env.some(([, value]) => value === null) ? UNKNOWN_WORD : new Map(env as [string, string][]),
    folder: folder ?? UNKNOWN_WORD,
  };
  const bindings = recordBindings("command", fields);
  bindings[KNOWN_ARGS] = args.slice(0, firstUnknown === -1 ? undefined : firstUnknown) as string[];
  return bindings;
}

/** A field that is an error is left out of its record, so that no other way to read it finds a value. */
function recordBindings(name: Variable, fields: Bindings): Bindings {
  const record = new Map<string, CelInput>();
  const bindings: Bindings = {};
  bindings[name] = record;
  for (const [field, value] of Object.entries(fields)) {
    bindings[`${name}.${field}`] = value;
    if (!(value instanceof Error)) record.set(field, value);
  }
  return bindings;
}

export const NO_PUSH: Bindings = { push: null };
export const UNKNOWN_PUSHES: Bindings[] = [{ push: UNREAD_COMMAND }];

const NOTHING_KNOWN: Bindings = Object.fromEntries(
  [...Object.keys(VARIABLES), KNOWN_ARGS].map((name) => [name, celError("it is not known")]),
);

/** All is an error but the program, if it is known, and that there is no push, if there is none. */
export function partialBindings(program: Word, mayPush: boolean): Bindings {
  return {
    ...NOTHING_KNOWN,
    ...(program !== null && { "command.program": program }),
    ...(!mayPush && NO_PUSH),
  };
}

/** One for each branch that a part pushes. */
export function pushesOf({ effects }: Part): Bindings[] {
  const subjects = (wanted: EffectKind): string[] =>
    effects.filter(({ kind }) => kind === wanted).map(({ subject }) => subject);
  if (effects.some(({ kind }) => TRAITS[kind].blind && !TRAITS[kind].onlyReads)) return UNKNOWN_PUSHES;
  if (!effects.some(({ kind }) => kind === "push")) return [];
  const isPlain = subjects("unclear_push").length === 0;
  const isForced = subjects("forced_push").length + subjects("deleting_push").length > 0;
  return subjects("push").flatMap((subject) => {
    const [branches = "", remote = ""] = subject.split(" to ");
    return branches.split(", ").map((branch) => {
      const isDefault = subjects("default_branch_push").includes(branch);
      return recordBindings("push", {
        remote:
          /^[\w.-]+$/.test(remote) && !subjects("unclear_push").includes(remote) ? remote : UNKNOWN_PUSH,
        branch: isPlain ? branch : UNKNOWN_PUSH,
        forced: isForced || (subjects("unknown_word").length > 0 ? UNKNOWN_PUSH : false),
        default: isDefault || (isPlain ? false : UNKNOWN_PUSH),
      });
    });
  });
}

/** Those of a command that only shows behind a wrapper, and so was not inspected. */
export function pushesBehind({ program, args }: Command): Bindings[] {
  if (program === null) return UNKNOWN_PUSHES;
  if (program !== "git") return [];
  if (!args.includes("push")) return hasUnknownSubcommand(args) ? UNKNOWN_PUSHES : [];
  const words = args.map(shellQuoted);
  return inspect({ tool: "Bash", input: { command: `git ${words.join(" ")}` } }, null).parts.flatMap(
    pushesOf,
  );
}

/** As in `git -C dir $VERB`. */
function hasUnknownSubcommand(args: Word[]): boolean {
  const isOperand = (word: Word, index: number): boolean =>
    !word?.startsWith("-") && !/^(-[Cc]|--git-dir|--work-tree)$/.test(args[index - 1] ?? "");
  return args.find(isOperand) === null;
}

/** The platform pushes only the session's own branch. */
export function platformPush({ tool }: InspectedCall, { session, branch }: CallContext): Bindings[] {
  if (tool !== PUSH_TOOL || !session.hosted) return [];
  return [
    recordBindings("push", {
      remote: "origin",
      branch: branch ?? UNKNOWN_PUSH,
      forced: false,
      default: false,
    }),
  ];
}
