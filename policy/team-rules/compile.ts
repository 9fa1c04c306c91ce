import { quoted } from "../visible";
import { compileCondition, type Condition } from "./cel/condition";
import { BOOL, NUMBER, type Type } from "./cel/types";
import type { RuleTest, WrittenRule } from "./format";
import { type Issue, MAX_ISSUES, type Path, readRulesFile } from "./read";
import type { TeamFolders } from "./types";

export interface Rule extends WrittenRule {
  condition: Condition | null;
  sum: Condition | null;
  line: number;
}

export interface RuleSet {
  rules: Rule[];
  folders: TeamFolders;
  tests: (RuleTest & { line: number })[];
  /** Each place where the file names a team. */
  teams: { name: string; rule: string; line: number }[];
}

export type Compiled = { ruleSet: RuleSet; issues?: undefined } | { ruleSet?: undefined; issues: Issue[] };

/** In instructions, of which a usual pattern has some dozens. */
const MAX_PATTERN_SIZE = 100_000;

/** Reads and checks a rules file. It does not run the file's tests. */
export function compileRules(source: string): Compiled {
  const steps = compileInSteps(source);
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

/** The same, with a pause before each rule, in which a server can attend to others. */
export function* compileInSteps(source: string): Generator<void, Compiled> {
  const read = readRulesFile(source);
  if ("issues" in read) return failed(read.issues);
  const { file, lineOf } = read;
  const issues: Issue[] = [];
  const teams: RuleSet["teams"] = [];
  const lineOfId = new Map<string, number>();
  const rules: Rule[] = [];
  let patternSize = 0;

  for (const [index, rule] of (file.rules ?? []).entries()) {
    yield;
    const at = (...path: Path): number => lineOf(["rules", index, ...path]);
    const noteTeam = (name: string | undefined, ...path: Path): void => {
      if (name !== undefined) teams.push({ name, rule: rule.id, line: at(...path) });
    };
    const compiled = (text: string | undefined, type: Type, ...path: Path): Condition | null => {
      try {
        const condition = text === undefined ? null : compileCondition(text, type);
        condition?.teams.forEach((name) => noteTeam(name, ...path));
        return condition;
      } catch (error) {
        const message = `In ${quoted(String(path.at(-1)))} of ${quoted(rule.id)}: ${(error as Error).message}`;
        issues.push({ line: at(...path), message });
        return null;
      }
    };
    const taken = lineOfId.get(rule.id.toLowerCase());
    if (taken)
      issues.push({ line: at("id"), message: `The rule on line ${taken} is called ${quoted(rule.id)} too.` });
    lineOfId.set(rule.id.toLowerCase(), at());
    rule.approvers?.forEach(({ team }, place) => noteTeam(team, "approvers", place));
    noteTeam(rule.escalate?.team, "escalate");
    const [condition, sum] = [
      compiled(rule.when, BOOL, "when"),
      compiled(rule.limit?.sum, NUMBER, "limit", "sum"),
    ];
    rules.push({ ...rule, condition, sum, line: at() });
    patternSize += (condition?.patternSize ?? 0) + (sum?.patternSize ?? 0);
    if (patternSize > MAX_PATTERN_SIZE) {
      const message =
        "The file's patterns are over their limit in size. Use fewer counted repeats, such as `{100}`.";
      return failed([...issues, { line: at("when"), message }]);
    }
    if (issues.length >= MAX_ISSUES) break;
  }

  if (issues.length > 0) return failed(issues);
  const tests = (file.tests ?? []).map((test, index) => ({ ...test, line: lineOf(["tests", index]) }));
  // In the order of their ids, so that a rule's place in the file decides nothing, not even a tie.
  rules.sort((left, right) => (left.id < right.id ? -1 : 1));
  return { ruleSet: { rules, folders: file.folders ?? { read: [], write: [] }, tests, teams } };
}

export function failed(issues: Issue[]): Compiled {
  return { issues: issues.toSorted((left, right) => left.line - right.line).slice(0, MAX_ISSUES) };
}
