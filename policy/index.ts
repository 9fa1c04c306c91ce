export { achieves } from "./achievement";
export { type InspectedCall, inspectedCall } from "./call";
export { crossing, splitAdvice, withPlantedPath } from "./confinement";
export { decide, denialAtStart } from "./decide";
export { type Effects, EFFECTS_VERSION, isPush, readsSecret, SECRET_RESULT_NOTE } from "./effects";
export { normalizeHouseCommand } from "./house";
export { effectsFor, inspect, withMadePaths } from "./inspect";
export { claudeCodeFolders } from "./paths/agent-folders";
export { type Files, localFiles } from "./paths/files";
export { holdsCredential } from "./paths/git-config";
export { indexedId } from "./paths/git-index";
export { isProtected, isSecretPath, isWithin, PROTECTED_PATHS } from "./paths/names";
export { gitFolders, gitSettingPaths, inSessionTemp, worktreesOf } from "./paths/walls";
export { rememberKey } from "./remember";
export { riskyParts, startFolder } from "./risky-parts";
export * from "./types";
export { declarationFor } from "./spelling";
export { houseCommandFor, narrowerHouseCommand } from "./suggestions/house-commands";
export { summarize } from "./summarize";
export { approvalsLeft, fillPlaces } from "./team-rules/places";
export * from "./team-rules/types";
export { teamRuleIdsOf } from "./team-rules/verdict";
export {
  BUILTIN_TOOLS,
  countsAs,
  DEFAULT_TOOL_POLICY,
  defaultRules,
  hasTool,
  isBuiltinTool,
  isOffered,
  kindOf,
  noSuchToolMessage,
  parseMcpTool,
  PUSH_TOOL,
  REPOSITORY_TOOLS,
} from "./tools";
export { clip, parameterText, visible } from "./visible";
