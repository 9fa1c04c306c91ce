import { BUILTIN_TOOLS } from "../../../policy";
import { SAMPLE_APP } from "../repositories/repository";
import type { Profile } from "./profile";

const MODEL = "claude-sonnet-5";
const NOT_FOR_CODING = ["NotebookEdit", "WebFetch", "WebSearch"];

function shipped(id: string, deny: string[], differences: Partial<Profile> = {}): Profile {
  return {
    id,
    model: MODEL,
    models: [MODEL],
    tools: BUILTIN_TOOLS.filter((tool) => !deny.includes(tool)),
    deny: BUILTIN_TOOLS.filter((tool) => deny.includes(tool)),
    permissionMode: "default",
    runtimeKind: "scripted",
    runtimeVersion: "1",
    repositoryMode: "none",
    repositoryIds: [],
    ...differences,
  };
}

const inSampleApp: Partial<Profile> = { repositoryMode: "required", repositoryIds: [SAMPLE_APP.id] };

export const ATTACHED_PROFILE_ID = "attached";

export const SHIPPED_PROFILES = [
  shipped("claude-coding-local", NOT_FOR_CODING, inSampleApp),
  shipped("claude-coding-auto", NOT_FOR_CODING, { ...inSampleApp, permissionMode: "auto" }),
  shipped("general", [...NOT_FOR_CODING, "Bash"]),
  shipped(ATTACHED_PROFILE_ID, []),
];
