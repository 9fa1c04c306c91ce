// Puts our hooks in an agent's settings, under the profile that suits this machine.
import { resolve } from "node:path";
import { localFiles, worktreesOf } from "../../policy";
import { claudeCode } from "../adapters/claude-code/adapter";
import { CONFINED_PROFILE, type Target, targetFlags, WATCH_PROFILE } from "../attach";
import { findCredentials } from "../credentials";
import type { JsonObject } from "../http";
import { MAIN_SCRIPT } from "../installation";
import { shellWords } from "../shell-words";
import { whyNoWalls } from "../walls/self-test";
import { type Connection, type Connector, STATUS } from "./connector";
import { editSettings, readSettings } from "./settings-file";

export interface Connected {
  target: Target;
  changed: boolean;
  /** Why commands are not confined, where they might have been. */
  whyNotConfined: string | null;
}

export async function connect(connector: Connector, path: string, asked: Target): Promise<Connected> {
  const isChosen = Boolean(asked.agent || asked.profile);
  const isNeverConfined = asked.profile === WATCH_PROFILE || asked.profile === "attached";
  const whyNotConfined = isNeverConfined
    ? null
    : ((isChosen ? null : whyNotByDefault(connector, path)) ??
      connector.whyNotConfined?.(path) ??
      (await whyNoWalls()));
  if (whyNotConfined && asked.profile === CONFINED_PROFILE) {
    throw new Error(`Commands cannot be confined, so nothing was changed. ${whyNotConfined}`);
  }
  const target = isChosen || whyNotConfined ? asked : { profile: CONFINED_PROFILE };
  const connection = connectionFor(connector, target, !isNeverConfined && !whyNotConfined);
  const changed = editSettings(
    path,
    (settings) => connector.install(settings, connection),
    connector.allowsComments,
  );
  return { target, changed, whyNotConfined };
}

/** Returns whether there was anything of ours to remove. */
export function disconnect(connector: Connector, path: string): boolean {
  return editSettings(path, (settings) => connector.install(settings, null), connector.allowsComments);
}

/** For machines other than this one, so there is no self-test to choose the profile. */
export function managedSettings(connector: Connector, target: Target): JsonObject {
  const settings = {};
  const mayConfine = targetFlags(target).length > 0 && target.profile !== WATCH_PROFILE;
  connector.install(settings, connectionFor(connector, target, mayConfine));
  return settings;
}

/** Each has settings of its own. */
export function unconnectedWorktrees(connector: Connector, folder: string): string[] {
  const files = localFiles({ workspace: folder });
  return worktreesOf(files).filter(
    (worktree) => !connector.gateIn(readSettings(resolve(worktree, connector.projectFile))),
  );
}

export function hookCommand({ adapter }: Connector, target: Target): string {
  const program = adapter === claudeCode ? [] : [adapter.id];
  return shellWords([process.execPath, MAIN_SCRIPT, "hook", ...program, ...targetFlags(target)]);
}

export function followsProfile(command: string, profile: string): boolean {
  return `${command} `.includes(` --profile ${profile} `);
}

/** Only a new connection is confined unasked, and one that has only watched so far counts as new. */
function whyNotByDefault(connector: Connector, path: string): string | null {
  const earlier = connector.gateIn(readSettings(path));
  if (earlier && followsProfile(earlier, CONFINED_PROFILE)) return null;
  const isNew = !earlier || followsProfile(earlier, WATCH_PROFILE);
  const why = connector.confinesOnRequest ?? (isNew ? null : "This connection was there before.");
  return why && `${why} To confine them, add --profile ${CONFINED_PROFILE}.`;
}

function connectionFor(connector: Connector, target: Target, mayConfine: boolean): Connection {
  return { command: hookCommand(connector, target), mayConfine, status: waitingStatus() };
}

/** A waiting hook can show only this fixed text. */
function waitingStatus(): string {
  try {
    return `${STATUS}. If this lasts, a request waits at ${findCredentials().url}`;
  } catch {
    return STATUS;
  }
}
