// The rules that a call could meet. Most rules about commands are about other programs, or about a push.
import { LRUCache } from "lru-cache";
import type { Bindings } from "./cel/condition";
import type { Variable } from "./cel/types";
import type { Rule, RuleSet } from "./compile";
import { coversTool, fits } from "./tool-names";
import { partialBindings } from "./variables";
import type { Views } from "./views";

const MAX_CACHED_CHARACTERS = 64 * 1024;

const caches = new WeakMap<RuleSet, LRUCache<string, Rule[]>>();

function cached(ruleSet: RuleSet, key: unknown[], find: () => Rule[]): Rule[] {
  let cache = caches.get(ruleSet);
  if (!cache) {
    cache = new LRUCache({
      max: 500,
      maxSize: MAX_CACHED_CHARACTERS,
      sizeCalculation: (_, text) => text.length,
    });
    caches.set(ruleSet, cache);
  }
  const text = JSON.stringify(key);
  let rules = cache.get(text);
  if (!rules) cache.set(text, (rules = find()));
  return rules;
}

export function candidateRules(ruleSet: RuleSet, tool: string, agent: string, views: Views): Rule[] {
  const covering = cached(ruleSet, [agent, tool], () =>
    ruleSet.rules.filter(
      ({ tools, agents, then }) =>
        (!tools || coversTool(tools, tool, then === "allow")) &&
        (!agents || agents.some((pattern) => fits(pattern.toLowerCase(), agent.toLowerCase()))),
    ),
  );
  // Working these out can be costly, so it waits for a rule that reads them.
  const programs = covering.some((rule) => reads(rule, "command")) ? views.programs() : [null];
  const mayPush = !covering.some((rule) => reads(rule, "push")) || views.mayPush();
  return cached(ruleSet, [agent, tool, programs, mayPush], () => {
    const each = programs.map((program) => partialBindings(program, mayPush));
    return covering.filter((rule) => !isRuledOut(rule, each));
  });
}

function reads({ condition }: Rule, variable: Variable): boolean {
  return condition?.variables.has(variable) ?? false;
}

/** In CEL, what is false while a variable is an error is false for any value of it. */
function isRuledOut(rule: Rule, each: Bindings[]): boolean {
  if (!rule.condition || !(reads(rule, "command") || reads(rule, "push"))) return false;
  return rule.condition.evaluate(each).every(({ value }) => value === false);
}
