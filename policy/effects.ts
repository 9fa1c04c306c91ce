import { kindOf, PUSH_TOOL } from "./tools";

/** Raised whenever stored or sent effects would be read differently. */
export const EFFECTS_VERSION = 1;

/** What a call would do, as plain JSON. It never depends on the rules. */
export interface Effects {
  version: typeof EFFECTS_VERSION;
  tool: string;
  /** One for each simple command of a shell call; a single one for any other built-in tool. */
  parts: Part[];
  /** The home folder. It is set where paths outside the workspace were examined as those inside are. */
  home?: string;
}

export interface Part {
  /** How a reason names this part. */
  text: string;
  span?: { start: number; end: number };
  /** The program and its arguments once expanded, less wrappers such as `timeout`. */
  words: string[];
  /** Where `words` is cut short or holds a word that is unknown until it runs: all of them, with null for those. */
  exactWords?: (string | null)[];
  /** The variables that are set for this command alone, each with its value or null. */
  env?: [string, string | null][];
  /** Where a command runs: from the workspace's root if it is inside, and null if unknown. Older clients leave it out. */
  folder?: string | null;
  effects: Effect[];
}

export interface Effect {
  kind: EffectKind;
  /** The path, option or word concerned. */
  subject: string;
}

export interface Traits {
  /** Where the effect is in range. With none, it always asks. */
  inRange?: "always" | "sandbox" | "acceptEdits";
  /** Set when it is known to change nothing. */
  onlyReads?: true;
  /** Which house commands bring it into range: any that the command starts with, or one that names its subject. */
  house?: "leading" | "naming";
  /** Set when some of the call went unexamined, so that it may hide a secret or a push. */
  blind?: true;
  /**
   * What a confined session's walls mean for it: they make it harmless in a command, or in any tool; it has to cross
   * them; or it runs the workspace's code, which must not cross them.
   */
  walls?: "contain" | "containAnyTool" | "cross" | "code";
  /** The rest of a sentence that starts with the part's text. `%` stands for the subject. */
  says: string;
}

/** Every kind of effect. A kind is also the id of the rule that asks about it. Reasons prefer earlier kinds. */
const KINDS = {
  secret_read: { onlyReads: true, walls: "cross", says: "would read the secret file %" },
  secret_write: { walls: "cross", says: "would write the secret file %" },
  credentials: { walls: "cross", says: "would show or change credentials, with %" },
  inspection_failed: { blind: true, says: "could not be inspected: %" },
  too_long: { blind: true, says: "is over the limit of 64 KiB" },
  too_deep: { blind: true, says: "is nested over the limit of 32 deep" },
  too_complex: { blind: true, says: "expands to more than can be checked" },
  too_many_paths: {
    blind: true,
    onlyReads: true,
    walls: "contain",
    says: "reaches over the limit of 10,000 paths, with %",
  },
  protected_write: { walls: "cross", says: "would write to the protected path %" },
  protected_path_made: {
    says: "follows a confined command, after which the protected path % was new or replaced",
  },
  outside_write: { walls: "cross", says: "would write to %, outside the workspace" },
  leaves_sandbox: { onlyReads: true, walls: "cross", says: "asks to run outside its sandbox, with %" },
  network: { house: "leading", walls: "cross", says: "would use the network, with %" },
  web: { onlyReads: true, says: "would reach the web, for %" },
  remote_subagent: {
    blind: true,
    says: "would start a subagent with % isolation, whose calls the gate cannot see",
  },
  unparsed: { blind: true, says: "cannot be read as a shell command: %" },
  runs_program: { walls: "contain", says: "would run another program, with %" },
  writing_option: { house: "naming", walls: "contain", says: "would write or delete files, with %" },
  in_place_edit: { house: "naming", walls: "contain", says: "would edit files in place, with %" },
  forced_add: { house: "naming", says: "would add ignored files, with %" },
  other_repository: { onlyReads: true, walls: "contain", says: "would work on another repository, at %" },
  unknown_program: { house: "leading", walls: "contain", says: "runs %, which the rules do not know" },
  package_command: {
    house: "leading",
    walls: "contain",
    says: "uses %, and only `test` and `run` are in range",
  },
  outside_read: { onlyReads: true, walls: "cross", says: "would read %, outside the workspace" },
  outside_search: { onlyReads: true, says: "would reach more under % than can be checked" },
  hidden_search: {
    onlyReads: true,
    house: "naming",
    walls: "contain",
    says: "would search hidden or ignored files, with %",
  },
  file_change: {
    inRange: "acceptEdits",
    house: "leading",
    walls: "contain",
    says: "would change files, with %",
  },
  file_removal: { inRange: "acceptEdits", walls: "containAnyTool", says: "would delete or move %" },
  recursive_delete: {
    inRange: "acceptEdits",
    house: "leading",
    says: "would delete all of %, which git does not ignore",
  },
  environment: { walls: "contain", says: "sets the variable %, which can change what a program does" },
  reads_environment: { onlyReads: true, walls: "contain", says: "would read the environment, with %" },
  unknown_option: { house: "naming", walls: "contain", says: "uses %, which the rules do not know" },
  unknown_word: { walls: "contain", says: "uses %, whose value is unknown until it runs" },
  listed_paths: {
    walls: "contain",
    says: "takes its paths from elsewhere, with %, so they cannot be checked",
  },
  unknown_syntax: { walls: "contain", says: "uses %, which the rules do not know" },
  unresolved_path: {
    onlyReads: true,
    walls: "contain",
    says: "names %, and where that leads cannot be checked",
  },
  temp_file: {
    onlyReads: true,
    walls: "containAnyTool",
    says: "uses %, which is the session's own only under confinement",
  },
  invalid_input: { says: "has no valid %" },

  git_setting: {
    inRange: "sandbox",
    walls: "contain",
    says: "would change git's settings outside a sandbox, with %",
  },
  git_program: {
    inRange: "sandbox",
    walls: "contain",
    says: "may run another program outside a sandbox, with %",
  },
  discards_work: { inRange: "sandbox", house: "naming", says: "would throw work away, with %" },
  git_address: {
    inRange: "sandbox",
    house: "leading",
    walls: "cross",
    says: "would reach %, which is no remote of the repository",
  },
  unknown_git_usage: {
    inRange: "sandbox",
    house: "naming",
    walls: "contain",
    says: "uses %, which the rules do not know",
  },
  package_settings: {
    inRange: "sandbox",
    walls: "containAnyTool",
    says: "would write %, which decides what a package manager runs",
  },
  pull_request_verdict: { inRange: "sandbox", says: "would merge, approve or review a pull request, with %" },
  pull_request_change: { inRange: "sandbox", house: "naming", says: "would change a pull request, with %" },
  repository_admin: { inRange: "sandbox", says: "would change a repository's settings or branches, with %" },
  github_write: { inRange: "sandbox", house: "naming", says: "uses %, which is not known to only read" },
  needs_outside: {
    inRange: "sandbox",
    house: "leading",
    walls: "cross",
    says: "uses %, which cannot work under confinement",
  },

  // Without a sandbox, push approval judges these before the range is consulted.
  forced_push: { inRange: "always", says: "would force a push, with %" },
  deleting_push: { inRange: "always", says: "would delete a remote branch, with %" },
  default_branch_push: { inRange: "always", says: "would push to the default branch %" },
  unclear_push: { inRange: "always", says: "does not plainly push one branch to a known remote: %" },
  push: { inRange: "always", walls: "cross", says: "would push %" },

  write: { inRange: "always", says: "would write %" },
  repository_write: { inRange: "always", says: "would change the repository, with %" },
  package_script: { inRange: "always", walls: "code", says: "would run the project's code, with %" },
  git_hook: { inRange: "always", onlyReads: true, walls: "code", says: "may run a git hook, with %" },
  planted_path: {
    inRange: "always",
    onlyReads: true,
    walls: "code",
    says: "may run or follow %, which a confined command could have put there",
  },
  remote_access: { inRange: "always", onlyReads: true, walls: "cross", says: "would reach %" },
  read: { inRange: "always", onlyReads: true, says: "would read %" },
} as const satisfies Record<string, Traits>;

export type EffectKind = keyof typeof KINDS;
export const TRAITS: Record<EffectKind, Traits> = KINDS;

const RANKS = new Map(Object.keys(KINDS).map((kind, rank) => [kind, rank]));

/** Sorts the gravest first. */
export function byGravity(left: Effect, right: Effect): number {
  return (RANKS.get(left.kind) ?? 0) - (RANKS.get(right.kind) ?? 0);
}

export interface Finding {
  part: Part;
  effect: Effect;
}

/** The gravest effect that passes the test, and the earliest of equals. */
export function gravest(effects: Effects, test: (effect: Effect, part: Part) => boolean): Finding | null {
  let found: Finding | null = null;
  let foundRank = Infinity;
  for (const part of effects.parts) {
    for (const effect of part.effects) {
      const rank = RANKS.get(effect.kind) ?? 0;
      if (rank < foundRank && test(effect, part)) [found, foundRank] = [{ part, effect }, rank];
    }
  }
  return found;
}

export function gravestOf(effects: Effects, kinds: readonly EffectKind[]): Finding | null {
  return gravest(effects, ({ kind }) => kinds.includes(kind));
}

/** What is recorded in place of the result of a call that `readsSecret`. */
export const SECRET_RESULT_NOTE =
  "[This call read a secret. Its result went to the model and is not recorded.]";

/** A tool that edits a file counts too, as its result or its error may quote what the file held. */
export function readsSecret(effects: Effects): boolean {
  if (kindOf(effects.tool) === "write" && gravestOf(effects, ["secret_write"])) return true;
  return gravestOf(effects, ["secret_read", "credentials"]) !== null;
}

/** Whether the call is the platform's push or holds a `git push`, which in a sandbox reaches nothing. */
export function isPush(effects: Effects): boolean {
  return effects.tool === PUSH_TOOL || gravestOf(effects, ["push"]) !== null;
}

export function areWellFormed(value: unknown): value is Effects {
  return (
    isObject(value) &&
    value.version === EFFECTS_VERSION &&
    typeof value.tool === "string" &&
    (value.home === undefined || typeof value.home === "string") &&
    isListOf(value.parts, isPart)
  );
}

function isPart(part: unknown): boolean {
  return (
    isObject(part) &&
    typeof part.text === "string" &&
    (part.span === undefined ||
      (isObject(part.span) && isOffset(part.span.start) && isOffset(part.span.end))) &&
    isListOf(part.words, (word) => typeof word === "string") &&
    isListOf(part.exactWords ?? [], isTextOrNull) &&
    isListOf(
      part.env ?? [],
      (pair) => Array.isArray(pair) && typeof pair[0] === "string" && isTextOrNull(pair[1]),
    ) &&
    isTextOrNull(part.folder ?? null) &&
    isListOf(part.effects, isEffect)
  );
}

function isTextOrNull(value: unknown): boolean {
  return value === null || typeof value === "string";
}

/** A span is served as two GraphQL integers, which have 32 bits. */
function isOffset(value: unknown): boolean {
  return typeof value === "number" && Number.isInteger(value) && value >= 0 && value < 2 ** 31;
}

function isEffect(effect: unknown): boolean {
  return (
    isObject(effect) &&
    typeof effect.kind === "string" &&
    RANKS.has(effect.kind) &&
    typeof effect.subject === "string"
  );
}

function isListOf(value: unknown, isItem: (item: unknown) => boolean): boolean {
  return Array.isArray(value) && value.every(isItem);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
