import { existsSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { passFolder } from "../hook-pass";
import { configFolder, nameFor, readIfPresent, writePrivate } from "../private-files";

const LEFTOVER_AGE_MS = 7 * 24 * 60 * 60 * 1000;

export interface StartedCall {
  token: string;
  attempt: string;
  readsSecret: boolean;
}

const sessionsFolder = () => join(configFolder(), "claude-code");

/** What one run of the hook leaves for the next, since each event starts a process of its own. */
export class SessionFiles {
  private readonly folder: string;

  /** Whatever in `identity` changes, the server or the key say, a different token is needed. */
  constructor(...identity: string[]) {
    this.folder = join(sessionsFolder(), nameFor(...identity));
  }

  token(): string | undefined {
    return readIfPresent(this.path("token"));
  }

  /** The token, also when a new prompt has set it aside. */
  lastToken(): string | undefined {
    return this.token() ?? readIfPresent(this.path("last-token"));
  }

  saveToken(token: string): void {
    writePrivate(this.path("token"), token);
  }

  prompt(): string | undefined {
    return readIfPresent(this.path("prompt"));
  }

  /**
   * Also sets the token aside, so that the next call attaches again. An ended session is thus replaced
   * when its user speaks, and never by an agent that just carries on.
   */
  savePrompt(prompt: string): void {
    writePrivate(this.path("prompt"), prompt);
    if (this.token()) renameSync(this.path("token"), this.path("last-token"));
  }

  saveCall(toolUseId: string, call: StartedCall): void {
    writePrivate(this.path(nameFor(toolUseId)), JSON.stringify(call));
  }

  takeCall(toolUseId: string): StartedCall | undefined {
    const path = this.path(nameFor(toolUseId));
    const text = readIfPresent(path);
    rmSync(path, { force: true });
    return text === undefined ? undefined : (JSON.parse(text) as StartedCall);
  }

  /** Removes this session's files, and those of sessions that crashed long ago. */
  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
    for (const folder of [sessionsFolder(), passFolder()].filter(existsSync)) {
      for (const path of readdirSync(folder).map((name) => join(folder, name))) {
        const changedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
        if (Date.now() - changedAt > LEFTOVER_AGE_MS) rmSync(path, { recursive: true, force: true });
      }
    }
  }

  private path(name: string): string {
    return join(this.folder, name);
  }
}
