// Claude Code's hook gates every MCP call, since it cannot know which servers sit behind the proxy. For
// each one that it lets run, it leaves a pass, which the proxy takes in place of asking a second time.
import { rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { isSpellingOf } from "../../policy/spelling";
import type { Target } from "../attach";
import { isObject, parseJson } from "../http";
import { configFolder, nameFor, readIfPresent, writePrivate } from "../private-files";

const PASS_LIFE_MS = 10 * 60 * 1000;

export interface PassedCall {
  url: string;
  toolUseId: string;
  tool: string;
  input: unknown;
}

export const passFolder = (): string => join(configFolder(), "passes");

const passPath = (url: string, toolUseId: string) => join(passFolder(), nameFor(url, toolUseId));

export function leavePass(call: PassedCall, { agent, profile }: Target): void {
  const pass = {
    tool: call.tool,
    digest: nameFor(call.input),
    agent,
    profile,
    expiresAt: Date.now() + PASS_LIFE_MS,
  };
  writePrivate(passPath(call.url, call.toolUseId), JSON.stringify(pass));
}

/** True at most once for a pass. A proxy that names an agent or profile takes only passes given under it. */
export function takePass(call: PassedCall, { agent, profile }: Target): boolean {
  const path = passPath(call.url, call.toolUseId);
  const pass = parseJson(readIfPresent(path) ?? "");
  if (!isObject(pass) || pass.digest !== nameFor(call.input) || !(Number(pass.expiresAt) > Date.now()))
    return false;
  if (!isSpellingOf(String(pass.tool), call.tool)) return false;
  if ((agent || profile) && (pass.agent !== agent || pass.profile !== profile)) return false;
  try {
    unlinkSync(path);
    return true;
  } catch {
    return false;
  }
}

export function dropPass(url: string, toolUseId: string): void {
  rmSync(passPath(url, toolUseId), { force: true });
}
