export { decide } from "./decide";
export type { Effect, EffectKind, Effects, Part } from "./effects";
export { inspect } from "./inspect";
export { type Files, localFiles } from "./paths/files";
export type { Decision, PermissionMode, Rules, ToolCall } from "./types";
export { summarize } from "./summarize";
export { defaultRules } from "./tools";
