// Counts what each allowance would have ended, and gathers them into suggestions.
import { isWithin } from "../paths/names";
import { type Allowance, allowanceOf, type Folder } from "./allowance";
import { commonFolder, widestFolder } from "./outside-folders";
import { allowancesFor, type Question } from "./propose";

/** What a reader does not see is suggested only once it is a habit. So is a program with no subcommand. */
export const ASKS_FOR_A_HABIT = 5;
/** One look outside the workspace is no reason to open a folder. */
const ASKS_FOR_A_FOLDER = 2;
/** Keeps memory flat. The newest questions come first, so what is dropped has not asked lately. */
const MAX_COUNTED = 10_000;
const MAX_IN_A_SUGGESTION = 20;

export interface AnsweredQuestion extends Question {
  sessionId: string;
  summary: string;
  approved: boolean;
  denied: boolean;
}

export interface Tally {
  asked: number;
  approved: number;
  denied: number;
}

export type CountedAllowance = Allowance & Tally & { example: string | null };

export interface Suggestion extends Tally {
  title: string;
  allowances: CountedAllowance[];
}

/** The questions that the same allowances would have ended. */
interface Alike extends Tally {
  /** An allowance's id, or the key of a session's folder, which widens as more paths are seen. */
  needs: string[];
  example: string | null;
}

export class SuggestionRanking {
  private readonly questions = new Map<string, Alike>();
  private readonly sessionFolders = new Map<string, Folder>();

  constructor(private readonly saidToRead: ReadonlySet<string> = new Set()) {}

  add(question: AnsweredQuestion): void {
    const allowances = allowancesFor(question, this.saidToRead);
    if (!allowances) return;
    const keys = allowances.map(({ id, folder }) =>
      folder ? `${question.sessionId} ${folder.access} ${widestFolder(folder)}` : id,
    );
    const needs = [...new Set(keys)].sort();
    const key = needs.join("\n");
    if (!this.questions.has(key) && this.questions.size >= MAX_COUNTED) return;
    allowances.forEach(({ folder }, index) => folder && this.widen(keys[index] ?? "", folder));
    const alike = this.questions.get(key) ?? { needs, example: null, ...sum([]) };
    this.questions.set(key, alike);
    if (question.seen) alike.example ??= question.summary;
    alike.asked++;
    alike.approved += Number(question.approved);
    alike.denied += Number(question.denied);
  }

  /** Those that would end the most questions come first. */
  ranked(): Suggestion[] {
    const idOf = this.folderIds();
    const questions = [...this.questions.values()].map((alike) => ({
      ...alike,
      needs: [...new Set(alike.needs.map((key) => idOf.get(key) ?? key))],
    }));
    const byId = groupBy(questions, ({ needs }) => needs);
    const counted = [...byId].flatMap(([id, ended]) => {
      const allowance = allowanceOf(id);
      const example = ended.find((alike) => alike.example !== null)?.example ?? null;
      return allowance ? [{ ...allowance, ...sum(ended), example }] : [];
    });
    const offered = groupBy(counted.filter(isWorthOffering).sort(byAsks), ({ heading }) => [heading]);
    const suggestions = [...offered].map(([title, all]) => {
      const allowances = all.slice(0, MAX_IN_A_SUGGESTION);
      const ids = allowances.map(({ id }) => id);
      const touched = new Set(ids.flatMap((id) => byId.get(id) ?? []));
      return {
        title,
        allowances,
        ...sum([...touched].filter(({ needs }) => needs.every((id) => ids.includes(id)))),
      };
    });
    return suggestions.sort(byAsks);
  }

  private widen(key: string, { access, path }: Folder): void {
    this.sessionFolders.set(key, {
      access,
      path: commonFolder(this.sessionFolders.get(key)?.path ?? path, path),
    });
  }

  /** A folder that lies in another session's counts as that one. */
  private folderIds(): Map<string, string> {
    const outermostFirst = [...this.sessionFolders].sort(([, a], [, b]) => a.path.length - b.path.length);
    const ids = new Map<string, string>();
    for (const near of groupBy(outermostFirst, ([key]) => [key.slice(key.indexOf(" "))]).values()) {
      for (const [key, { access, path }] of near)
        ids.set(key, `${access}:${near.find(([, outer]) => isWithin(path, outer.path))?.[1].path}`);
    }
    return ids;
  }
}

function isWorthOffering({ id, folder, asked, approved, denied, example }: CountedAllowance): boolean {
  const needsHabit = example === null || /^command:\S+$/.test(id);
  return denied <= approved && asked >= (needsHabit ? ASKS_FOR_A_HABIT : folder ? ASKS_FOR_A_FOLDER : 1);
}

function byAsks(left: Tally, right: Tally): number {
  return right.asked - left.asked || right.approved - left.approved;
}

function sum(tallies: Tally[]): Tally {
  const total = (field: keyof Tally): number => tallies.reduce((so, tally) => so + tally[field], 0);
  return { asked: total("asked"), approved: total("approved"), denied: total("denied") };
}

function groupBy<Item>(items: Item[], keysOf: (item: Item) => string[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      if (!groups.get(key)?.push(item)) groups.set(key, [item]);
    }
  }
  return groups;
}
