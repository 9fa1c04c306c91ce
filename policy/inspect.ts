import { areWellFormed, type Effect, type Effects, EFFECTS_VERSION } from "./effects";
import type { Files } from "./paths/files";
import type { ToolCall } from "./rules";
import { countsAs, isBuiltinTool } from "./tools";

/** Lists what a call would do. With no `files`, whatever depends on them is left unresolved, and asks. */
export function inspect({ tool, input }: ToolCall, _files: Files | null): Effects {
  if (!isBuiltinTool(countsAs(tool)) || tool === "AskUserQuestion")
    return { version: EFFECTS_VERSION, tool, parts: [] };
  const command = String(input.command ?? input.file_path ?? "");
  const harmless = countsAs(tool) === "Bash" && /^(ls|pwd|true|git status|echo [\w ]*)$/.test(command);
  const effects: Effect[] = harmless ? [] : [{ kind: "unknown_program", subject: command }];
  return { version: EFFECTS_VERSION, tool, parts: [{ text: tool, words: [], effects }] };
}

/** The effects that a harness sent, if they can be read; else what the call shows with no file system. */
export function effectsFor(call: ToolCall, sent: unknown): Effects {
  return areWellFormed(sent) && sent.tool === call.tool ? sent : inspect(call, null);
}
