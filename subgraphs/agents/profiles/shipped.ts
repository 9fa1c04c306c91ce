import { BUILTIN_TOOLS } from "../../../policy";
import { SAMPLE_APP } from "../repositories/repository";
import { PLAIN_ATTACHMENT } from "./attached-settings";
import type { ProfileVersion } from "./profile";

const MODEL = "claude-sonnet-5";
const NOT_FOR_CODING = ["NotebookEdit", "WebFetch", "WebSearch"];

function shipped(id: string, deny: string[], differences: Partial<ProfileVersion> = {}): ProfileVersion {
  return {
    id,
    source: "operator",
    name: id,
    version: 1,
    previousId: null,
    baseProfileId: null,
    connectionId: "fake-messages",
    runtimeKind: "scripted",
    runtimeVersion: "1",
    model: MODEL,
    models: [MODEL],
    tools: BUILTIN_TOOLS.filter((tool) => !deny.includes(tool)),
    explicitDeny: deny,
    permissionMode: "default",
    houseCommands: { allow: [], ask: [] },
    attached: PLAIN_ATTACHMENT,
    repositoryMode: "none",
    repositoryIds: [],
    ...differences,
  };
}

const inSampleApp: Partial<ProfileVersion> = { repositoryMode: "required", repositoryIds: [SAMPLE_APP.id] };

export const ATTACHED_PROFILE_ID = "attached";

/** Releases rest on these by id, so a change to one needs a new id. */
export const SHIPPED_PROFILES = [
  shipped("claude-coding-local", NOT_FOR_CODING, inSampleApp),
  shipped("claude-coding-auto", NOT_FOR_CODING, { ...inSampleApp, permissionMode: "auto" }),
  shipped("general", [...NOT_FOR_CODING, "Bash"]),
  shipped(ATTACHED_PROFILE_ID, []),
  shipped("attached-confined", [], {
    attached: { ...PLAIN_ATTACHMENT, confine: true, terminalAnswers: true },
  }),
  shipped("attached-watch", [], { attached: { ...PLAIN_ATTACHMENT, watch: true } }),
];
