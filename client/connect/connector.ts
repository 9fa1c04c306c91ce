import type { Adapter } from "../hook/adapter";
import type { JsonObject } from "../http";

/** What to put in an agent's settings. */
export interface Connection {
  /** The shell command that runs our hook. */
  command: string;
  /** Whether the target may confine commands, and this machine can. */
  mayConfine: boolean;
  /** What the agent shows while the hook waits. */
  status: string;
}

/** All that is particular to one coding agent's settings. */
export interface Connector {
  adapter: Adapter;
  /** Its command, as found on `PATH`. */
  program: string;
  /** Its settings file, from a project's folder. */
  projectFile: string;
  userFile(): string;
  /** Where an administrator puts settings that hold for everyone. */
  managedFile: string;
  /** Whether the agent reads settings that have comments. Only their `hooks` can then be changed. */
  allowsComments?: boolean;
  /** Whether the agent runs a hook once although several of its settings files have it. */
  mergesEqualHooks?: boolean;
  /** Replaces all that is ours in the settings. With no connection, it removes it. */
  install(settings: JsonObject, connection: Connection | null): void;
  /** The command of our hook that gates calls, if the settings have one. */
  gateIn(settings: JsonObject): string | undefined;
  /** Why the agent would skip the hooks in this file when started in `folder`, each with its fix. */
  obstacles(path: string, folder: string): string[] | Promise<string[]>;
  /** Why its commands cannot be confined, whatever the machine can do. */
  whyNotConfined?(path: string): string | null;
  /** Whether commands can be confined only when the person asks for it, and why. */
  confinesOnRequest?: string;
}

/** It also marks our hooks, wherever the package was installed. */
export const STATUS = "Checking with Countersign";

export function hasOurStatus({ statusMessage }: JsonObject): boolean {
  return typeof statusMessage === "string" && statusMessage.startsWith(STATUS);
}
