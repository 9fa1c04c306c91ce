import { areWellFormed, type EffectKind, type Effects, EFFECTS_VERSION, type Part } from "./effects";
import { FILE_TOOLS } from "./file-tools";
import { Budget, MAX_EFFECTS_BYTES } from "./limits";
import { Disk } from "./paths/disk";
import type { Files } from "./paths/files";
import type { ToolCall } from "./rules";
import { inspectShell } from "./shell/walk";
import { Inspector } from "./inspector";
import { kindOf } from "./tools";

/** Lists what a call would do. With no `files`, whatever depends on them is left unresolved, and asks. */
export function inspect(call: ToolCall, files: Files | null): Effects {
  return { version: EFFECTS_VERSION, tool: call.tool, parts: partsOrFailure(call, files) };
}

/** The effects that a harness sent, if they can be read; else what the call shows with no file system. */
export function effectsFor(call: ToolCall, sent: unknown): Effects {
  return areWellFormed(sent) && sent.tool === call.tool ? sent : inspect(call, null);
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
  const budget = new Budget();
  const disk = files && new Disk(files, budget);
  const isShell = kindOf(tool) === "shell";
  if (isShell && typeof input.command === "string") return inspectShell(input.command, disk, budget);
  if (kindOf(tool) === "subagent" && input.isolation === "remote")
    return [{ text: tool, words: [], effects: [{ kind: "remote_subagent", subject: input.isolation }] }];
  const inspectTool = FILE_TOOLS.get(tool);
  if (!isShell && !inspectTool) return [];
  const inspector = new Inspector(disk, disk && disk.resolve("/", disk.files.cwd));
  if (inspectTool) inspectTool(input, inspector);
  else inspector.note("invalid_input", "command");
  return [{ text: tool, words: [], effects: inspector.effects }];
}
