// How one revision of the rules may let through more than the one before it.
import { isDeepStrictEqual } from "node:util";
import type { Rule, RuleSet } from "./compile";

const DOES = { allow: "allows", ask: "asks", deny: "denies" };
/** The fields that choose a rule's calls. Which calls a changed one covers cannot be told in general. */
const SCOPE = ["tools", "agents", "when", "limit"] as const;

function differs(fields: readonly (keyof Rule)[], before: Rule, after: Rule): boolean {
  return fields.some((field) => !isDeepStrictEqual(before[field], after[field]));
}

function ofSafeguard(before: Rule, after: Rule | undefined): string | false {
  const name = `The rule “${before.id}”`;
  if (!after) return `${name} is removed, and no longer ${DOES[before.then]}.`;
  if (after.watch) return `${name} only watches, and no longer ${DOES[before.then]}.`;
  if (after.then !== before.then && after.then !== "deny")
    return `${name} ${DOES[after.then]}, and no longer ${DOES[before.then]}.`;
  if (differs(SCOPE, before, after)) return `${name} covers other calls, and may stop fewer.`;
  const hasOtherApprovers = after.then === "ask" && differs(["approvers", "escalate"], before, after);
  return hasOtherApprovers && `${name} changes who can approve, or how many must.`;
}

function ofAllow(before: Rule | undefined, after: Rule): string | false {
  const name = `The rule “${after.id}”`;
  const where = after.unconfined ? ", outside their confinement too" : "";
  if (before?.then !== "allow") return `${name} lets calls run without asking${where}.`;
  const isWider = differs(SCOPE, before, after) || (after.unconfined === true && !before.unconfined);
  return isWider && `${name} has changed, and may let more calls run without asking${where}.`;
}

/** A sentence for each. */
export function looseningOf(before: RuleSet | null, after: RuleSet): string[] {
  const enforced = (ruleSet: RuleSet | null): Rule[] => ruleSet?.rules.filter(({ watch }) => !watch) ?? [];
  const byId = (rules: Rule[]): Map<string, Rule> => new Map(rules.map((rule) => [rule.id, rule]));
  const [earlier, later] = [byId(enforced(before)), byId(after.rules)];
  return [
    ...enforced(before).map((rule) => rule.then !== "allow" && ofSafeguard(rule, later.get(rule.id))),
    ...enforced(after).map((rule) => rule.then === "allow" && ofAllow(earlier.get(rule.id), rule)),
    ...(["read", "write"] as const).flatMap((access) =>
      after.folders[access]
        .filter((folder) => !before?.folders[access].includes(folder))
        .map((folder) => `Agents can ${access} in ${folder} without asking.`),
    ),
  ].filter((sentence) => sentence !== false);
}
