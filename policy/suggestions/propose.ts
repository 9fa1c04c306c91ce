// The narrowest allowances that would have ended one question.
import { crossing } from "../confinement";
import { decide } from "../decide";
import type { EffectKind, Effects, Part } from "../effects";
import { outsidePaths, withinFolders } from "../folders";
import { outOfRangeIn } from "../range";
import type { Rules } from "../types";
import { kindOf, parseMcpTool } from "../tools";
import { type Allowance, type AllowanceKind, allowanceOf, ANY_REPOSITORY, REPOSITORY } from "./allowance";
import { hasReadingVerb, mayDoHarm, RUNS_ANYTHING, tellingWords } from "./command-names";
import { fromHome, widestFolder } from "./outside-folders";
import { rulesWith } from "./trial";

export interface Question {
  effects: Effects;
  rules: Rules;
  /** Whether the reader sees its session. If not, none of its arguments may show. */
  seen: boolean;
}

/** A longer script is no habit, and would take long to try. */
const MAX_PARTS = 64;
const MAX_ALLOWANCES = 8;

/** A command that asks for any other reason, such as throwing work away, is never suggested. */
const SUGGESTED_FOR: EffectKind[] = [
  "unknown_program",
  "package_command",
  "needs_outside",
  "in_place_edit",
  "file_change",
  "pull_request_change",
  "github_write",
];

const READING_VERB = /^(get|list|search|read|find|describe|show|view|count|lookup)$/;
const WRITING_WORD =
  /^(and|or|then|create|add|update|edit|set|write|replace|delete|remove|send|post|run|exec(ute)?|mark|secrets?|tokens?|passwords?|credentials?|keys?)$/;
const API_REPOSITORY = new RegExp(`^/?repos/(${REPOSITORY})/`);

type Wanted = [kind: AllowanceKind, subject: string];

/** Null if there are none that can be suggested. `saidToRead` has the tools whose servers say that they only read. */
export function allowancesFor(question: Question, saidToRead: ReadonlySet<string>): Allowance[] | null {
  if (question.effects.parts.length > MAX_PARTS) return null;
  const rules = { ...question.rules, watching: false };
  const effects = withinFolders(question.effects, rules);
  const asked = { ...question, effects, rules };
  const choices =
    kindOf(effects.tool) === "other"
      ? [seemsToRead(effects.tool) || saidToRead.has(effects.tool) ? [["tool", effects.tool] as Wanted] : []]
      : [...foldersFor(asked), commandsFor(asked)];
  for (const wanted of choices) {
    const ids = new Set(wanted.map(([kind, subject]) => `${kind}:${subject}`));
    const allowances = [...ids].flatMap((id) => allowanceOf(id) ?? []);
    if (allowances.length === 0 || allowances.length > MAX_ALLOWANCES) continue;
    if (decide(effects, rulesWith(allowances, effects, rules)).verdict === "allow") return allowances;
  }
  return null;
}

function seemsToRead(tool: string): boolean {
  const name = parseMcpTool(tool)?.name ?? tool;
  const words = name.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  // Some servers put their own name first, as in `slack_list_channels`.
  return (
    words.slice(0, 2).some((word) => READING_VERB.test(word)) &&
    !words.some((word) => WRITING_WORD.test(word))
  );
}

/** Only what is written has to be writable, where that will do. */
function foldersFor({ effects, seen }: Question): Wanted[][] {
  const { home } = effects;
  if (!seen || home === undefined) return [];
  const paths = effects.parts.flatMap(outsidePaths).map(({ effect, access }) => ({
    path: fromHome(effect.subject, home),
    least: effect.kind === "outside_write" ? ("write" as const) : ("read" as const),
    most: access,
  }));
  return (["least", "most"] as const).map((need) =>
    paths.flatMap(({ path, [need]: access }): Wanted[] =>
      widestFolder({ access, path }) ? [[access, path]] : [],
    ),
  );
}

function commandsFor({ effects, rules, seen }: Question): Wanted[] {
  const isOutOfRange = outOfRangeIn(effects, rules);
  return effects.parts.flatMap((part): Wanted[] => {
    const push = part.effects.find(({ kind }) => kind === "push");
    if (push) return [["push", seen ? (push.subject.split(" to ")[1] ?? "") : "origin"]];
    const faults = part.effects.filter((effect) => isOutOfRange(effect, part));
    if (faults.length === 0 || !faults.every(({ kind }) => SUGGESTED_FOR.includes(kind))) return [];
    const wanted = commandFor(part, crossing({ ...effects, parts: [part] }) !== null, seen);
    return wanted ? [wanted] : [];
  });
}

function commandFor({ words }: Part, needsOutside: boolean, seen: boolean): Wanted | null {
  const [program = "", subcommand = ""] = words;
  if (program === "gh" && subcommand === "api") {
    const [repository] = words.flatMap((word) => API_REPOSITORY.exec(word)?.[1] ?? []);
    return repository === undefined ? null : ["comments", seen ? repository : ANY_REPOSITORY];
  }
  const telling = tellingWords(words);
  if (!telling || mayDoHarm(telling) || program === "git") return null;
  // A script's name is an argument.
  if (!seen && RUNS_ANYTHING.test(program) && subcommand !== "-m") return null;
  if (!needsOutside) return ["command", telling.join(" ")];
  const mayLeave =
    program === "gh" ? /^(pr|issue)$/.test(subcommand) && telling[2] !== "checkout" : hasReadingVerb(telling);
  return mayLeave && !telling.some((word) => /^(run|exec)$/.test(word))
    ? ["unconfined", telling.join(" ")]
    : null;
}
