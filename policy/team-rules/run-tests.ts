// Runs the tests in a rules file. They see no server, so they give the same result wherever they run.
import { quoted } from "../visible";
import type { RuleSet } from "./compile";
import { MAX_TEST_CALLS, type RuleTest } from "./format";
import { didYouMean } from "./nearest";
import type { Issue } from "./read";
import { tryCall } from "./trial";
import { TEAM_RULE } from "./verdict";

/** Each test's fault, or null where it passes. One at a time, so that a server can serve others between them. */
export function* runTests(ruleSet: RuleSet): Generator<Issue | null> {
  let calls = 0;
  for (const test of ruleSet.tests) {
    calls += test.after.reduce((sum, { times }) => sum + times, 1);
    if (calls > MAX_TEST_CALLS) {
      yield {
        line: test.line,
        message: `The tests make over ${MAX_TEST_CALLS.toLocaleString("en")} calls in all.`,
      };
      return;
    }
    const message = failureOf(test, ruleSet);
    yield message === null ? null : { line: test.line, message };
  }
}

function failureOf(test: RuleTest, ruleSet: RuleSet): string | null {
  const wanted = test.rule?.replace(TEAM_RULE, "").toLowerCase();
  const named = ruleSet.rules.find(({ id }) => id.toLowerCase() === wanted);
  // A test that names a watched rule says what it would do, and so passes before and after `watch` is taken off.
  const rules = named?.watch
    ? ruleSet.rules.map((rule) => (rule === named ? { ...rule, watch: false } : rule))
    : null;
  const decided = tryCall(rules ? { ...ruleSet, rules } : ruleSet, test);
  const deciding = [decided.rule.replace(TEAM_RULE, ""), ...(decided.team?.rules ?? [])];
  const isByRule = wanted === undefined || deciding.some((id) => id.toLowerCase() === wanted);
  if (decided.verdict === test.expect && isByRule) return null;
  const name = test.name ? `The test ${quoted(test.name)}` : "This test";
  if (!isByRule && !named && decided.rule.startsWith(TEAM_RULE))
    return `${name} names no rule: ${quoted(test.rule ?? "")}.${didYouMean(
      wanted,
      ruleSet.rules.map(({ id }) => id),
    )}`;
  const by = test.rule ? ` by ${quoted(test.rule)}` : "";
  return `${name} expects ${test.expect}${by}, and gets ${decided.verdict} by ${quoted(decided.rule)}. ${decided.reason}`;
}
