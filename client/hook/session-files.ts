import { existsSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ToolCall } from "../../policy";
import { configFolder, nameFor, readIfPresent, writePrivate } from "../private-files";
import type { AgentCall } from "./adapter";
import { passFolder } from "./pass";

const LEFTOVER_AGE_MS = 7 * 24 * 60 * 60 * 1000;

export interface StartedCall {
  /** The id that the gate knows it by. */
  callId: string;
  token: string;
  attempt: string;
  readsSecret: boolean;
}

const nameOf = ({ id, tool, input }: AgentCall) => (id ? nameFor(id) : nameFor(tool, input));
const waitingName = ({ tool, input }: ToolCall) => nameFor("waiting", tool, input);

/** What one run of the hook leaves for the next, since each event starts a process of its own. */
export class SessionFiles {
  private readonly folder: string;

  /** Whatever in `identity` changes, the server or the key say, a different token is needed. */
  constructor(agent: string, ...identity: string[]) {
    this.folder = join(configFolder(), agent, nameFor(...identity));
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
    this.take("first-prompt");
  }

  prompt(): string | undefined {
    return readIfPresent(this.path("prompt"));
  }

  /** The first since the hook last attached, which names the session if that is a new one. */
  firstPrompt(): string | undefined {
    return readIfPresent(this.path("first-prompt"));
  }

  /**
   * Also sets the token aside, so that the next call attaches again. An ended session is thus replaced
   * when its user speaks, and never by an agent that just carries on.
   */
  savePrompt(prompt: string): void {
    writePrivate(this.path("prompt"), prompt);
    if (!this.firstPrompt()?.trim()) writePrivate(this.path("first-prompt"), prompt);
    if (this.token()) renameSync(this.path("token"), this.path("last-token"));
  }

  saveCall(call: AgentCall, started: StartedCall): void {
    writePrivate(this.path(nameOf(call)), JSON.stringify(started));
  }

  takeCall(call: AgentCall): StartedCall | undefined {
    const text = this.take(nameOf(call));
    return text === undefined ? undefined : ({ callId: call.id, ...JSON.parse(text) } as StartedCall);
  }

  /** Lets the model's next call with this tool and input take up the same request. */
  saveWaitingId(call: ToolCall, callId: string): void {
    writePrivate(this.path(waitingName(call)), callId);
  }

  takeWaitingId(call: ToolCall): string | undefined {
    return this.take(waitingName(call));
  }

  /** Removes this session's files, and those of sessions that crashed long ago. */
  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
    for (const folder of [dirname(this.folder), passFolder()].filter(existsSync)) {
      for (const path of readdirSync(folder).map((name) => join(folder, name))) {
        const changedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
        if (Date.now() - changedAt > LEFTOVER_AGE_MS) rmSync(path, { recursive: true, force: true });
      }
    }
  }

  private take(name: string): string | undefined {
    const text = readIfPresent(this.path(name));
    if (text !== undefined) rmSync(this.path(name), { force: true });
    return text;
  }

  private path(name: string): string {
    return join(this.folder, name);
  }
}
