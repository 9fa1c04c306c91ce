// Suggested team rules. They are tried with the real engine, so `../index.ts` and the hook do not import this.
export { asYaml, isAdopted, withAllowance } from "./adopt";
export { type Allowance, allowanceOf } from "./allowance";
export { ASKS_FOR_A_HABIT, type Suggestion, SuggestionRanking } from "./ranking";
export { ruleSetOf, rulesWith } from "./trial";
