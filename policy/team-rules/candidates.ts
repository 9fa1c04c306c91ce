// The rules that a call could meet. Most rules about commands are about other programs, or about a push.
import { LRUCache } from "lru-cache";
import type { Rule, RuleSet } from "./compile";
import { coversTool, fits } from "./tool-names";
import { outlineBindings } from "./variables";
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
  if (covering.length === 0) return covering;
  const { programs, mayPush } = views.outline();
  return cached(ruleSet, [agent, tool, programs, mayPush], () => {
    const each = programs.map((program) => outlineBindings(program, mayPush));
    // In CEL, what is false while a variable is an error is false for any value of it.
    return covering.filter(
      ({ condition }) => !condition?.evaluate(each).every(({ value }) => value === false),
    );
  });
}
