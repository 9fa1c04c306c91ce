import type { Adapter } from "../hook/adapter";
import { claudeCode } from "./claude-code/adapter";
import { codex } from "./codex/adapter";
import { copilot } from "./copilot/adapter";
import { gemini } from "./gemini/adapter";

const ADAPTERS: Adapter[] = [claudeCode, codex, gemini, copilot];

/** A hook that names no agent is Claude Code's. */
export function findAdapter(id: string = claudeCode.id): Adapter {
  const adapter = ADAPTERS.find((known) => known.id === id);
  if (adapter) return adapter;
  throw new Error(`There is a hook for ${ADAPTERS.map((known) => known.id).join(", ")}, but not for ${id}.`);
}
