import {
  areWellFormed,
  type EffectKind,
  type Effects,
  EFFECTS_VERSION,
  gravestOf,
  type Part,
} from "./effects";
import { FILE_TOOLS } from "./file-tools";
import { Budget, BUDGET_WITHOUT_FILES, MAX_EFFECTS_BYTES } from "./limits";
import { Disk } from "./paths/disk";
import type { Files } from "./paths/files";
import { shellDisk } from "./paths/walls";
import type { ToolCall } from "./types";
import { inspectShell } from "./shell/walk";
import { Inspector } from "./inspector";
import { isFlagSet, kindOf } from "./tools";

const MAX_MADE_PATHS = 20;
const SANDBOX_FLAG = "dangerouslyDisableSandbox";

/** Lists what a call would do. With no `files`, whatever depends on them is left unresolved, and asks. */
export function inspect(call: ToolCall, files: Files | null): Effects {
  const effects: Effects = { version: EFFECTS_VERSION, tool: call.tool, parts: partsOrFailure(call, files) };
  if (files && !files.keepsToWorkspace && gravestOf(effects, ["outside_read", "outside_write"]))
    effects.home = files.home;
  return withSandboxFlag(call, effects);
}

/** Adds the protected paths that an earlier confined command made, about which this call must ask. */
export function withMadePaths(effects: Effects, paths: string[]): Effects {
  const parts = paths.slice(0, MAX_MADE_PATHS).map((subject): Part => ({
    text: "This call",
    words: [],
    effects: [{ kind: "protected_path_made", subject }],
  }));
  return { ...effects, parts: [...effects.parts, ...parts] };
}

/** The effects that a harness sent, if they can be read; else what the call shows with no file system. */
export function effectsFor(call: ToolCall, sent: unknown): Effects {
  return areWellFormed(sent) && sent.tool === call.tool ? withSandboxFlag(call, sent) : inspect(call, null);
}

/** An older client's effects lack it. */
function withSandboxFlag({ tool, input }: ToolCall, effects: Effects): Effects {
  const isSet = kindOf(tool) === "shell" && isFlagSet(input[SANDBOX_FLAG]);
  if (!isSet || gravestOf(effects, ["leaves_sandbox"])) return effects;
  const part: Part = {
    text: "The command",
    words: [],
    effects: [{ kind: "leaves_sandbox", subject: SANDBOX_FLAG }],
  };
  return { ...effects, parts: [...effects.parts, part] };
}

function partsOrFailure(call: ToolCall, files: Files | null): Part[] {
  try {
    const parts = partsOf(call, files);
    return Buffer.byteLength(JSON.stringify(parts)) > MAX_EFFECTS_BYTES
      ? unexamined("too_complex", "")
      : parts;
  } catch (error) {
    return unexamined("inspection_failed", String(error));
  }
}

function unexamined(kind: EffectKind, subject: string): Part[] {
  const inspector = new Inspector(null, null);
  inspector.note(kind, subject);
  return [{ text: "The call", words: [], effects: inspector.effects }];
}

function partsOf({ tool, input }: ToolCall, files: Files | null): Part[] {
  const budget = files ? new Budget() : new Budget(BUDGET_WITHOUT_FILES);
  const isShell = kindOf(tool) === "shell";
  if (isShell && typeof input.command === "string")
    return inspectShell(input.command, files && shellDisk(files, budget), budget);
  if (kindOf(tool) === "subagent" && input.isolation === "remote")
    return [{ text: tool, words: [], effects: [{ kind: "remote_subagent", subject: input.isolation }] }];
  const inspectTool = FILE_TOOLS.get(tool);
  if (!isShell && !inspectTool) return [];
  const disk = files && new Disk(files, budget);
  const inspector = new Inspector(disk, disk && disk.resolve("/", disk.files.cwd));
  if (inspectTool) inspectTool(input, inspector);
  else inspector.note("invalid_input", "command");
  return [{ text: tool, words: [], effects: inspector.effects }];
}
