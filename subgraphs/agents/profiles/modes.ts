import type * as policy from "../../../policy";
import { enumType, type Settings } from "../../../schema";

export type PermissionMode = policy.PermissionMode;
export const PermissionMode = enumType<PermissionMode>(
  "PermissionMode",
  "How a call to a built-in tool is judged.",
  {
    plan: "Only reading runs. All else asks.",
    default: "What is in range runs. All else asks.",
    acceptEdits: "As DEFAULT, and moving, copying and removing files in the workspace is in range too.",
    auto: "What is in range runs. Fixed rules, then a model, judge the rest in a person's place.",
    bypassPermissions: "Everything runs.",
    dontAsk: "As DEFAULT, but what would ask is denied.",
  },
);

const NARROW_TO_WIDE: PermissionMode[] = ["plan", "default", "acceptEdits", "auto", "bypassPermissions"];

/** The modes that a workspace profile may take on a base with this one, narrowest first. */
export function modesWithin(base: PermissionMode): PermissionMode[] {
  return base === "dontAsk" ? ["plan", base] : NARROW_TO_WIDE.slice(0, NARROW_TO_WIDE.indexOf(base) + 1);
}

export function isUnattended(mode: PermissionMode): boolean {
  return mode === "bypassPermissions";
}

export function serverAllows(settings: Settings, mode: PermissionMode): boolean {
  return !isUnattended(mode) || settings.PLATFORM_ALLOW_UNATTENDED_PERMISSIONS;
}
