// The engine. It takes 200 ms to load, so `../index.ts` and the hook do not import it.
export { type Address, scanAddresses } from "./addresses";
export { type Compiled, compileInSteps, compileRules, type Rule, type RuleSet } from "./compile";
export { MAX_RULES_BYTES, rulesJsonSchema, trialOf } from "./format";
export { looseningOf } from "./loosening";
export { type Met, rulesMet, teamRulesFor, type Usage } from "./match";
export { didYouMean } from "./nearest";
export { type Origin, originName, originsOf } from "./origins";
export { type Issue, MAX_ISSUES } from "./read";
export { runTests } from "./run-tests";
export { teamRulesInTrial, tryCall } from "./trial";
export type { CallContext } from "./variables";
export { warningsOn } from "./warnings";
