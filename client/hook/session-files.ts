import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ToolCall } from "../../policy";
import { configFolder, nameFor, readIfPresent, removeLeftovers, writePrivate } from "../private-files";
import { NO_OPENINGS, type Openings } from "../walls/context";
import type { AgentCall, CallEvent, Launcher } from "./adapter";
import { passFolder } from "./pass";

export interface Session {
  token: string;
  confines?: boolean;
  watches?: boolean;
}

/** A call that the hook has let through, or put to the person at the terminal. */
export interface StartedCall {
  /** The id that the gate knows it by. */
  callId: string;
  token: string;
  attempt: string;
  readsSecret: boolean;
  /** Tells a second sighting of this very call. */
  digest?: string;
  /** Set when a person approved it. */
  isApproved?: boolean;
  launcher?: Launcher;
  /** Where a confined session's call was made. */
  place?: Pick<CallEvent, "workspace" | "agentFolders">;
  /** The protected paths that its request named as new. Approving it accepts them. */
  madePaths?: string[];
  /** Set while its request is in the terminal: all that another process needs to go on asking. */
  offered?: { event: CallEvent; session: Session };
}

/** An agent may report a call's fields in another order than it proposed them. */
const fieldsOf = (input: ToolCall["input"]) =>
  Object.keys(input)
    .sort()
    .map((name) => [name, input[name]]);
const nameOf = ({ id, tool, input }: AgentCall) => (id ? nameFor(id) : nameFor(tool, fieldsOf(input)));
const waitingName = ({ tool, input }: ToolCall) => nameFor("waiting", tool, fieldsOf(input));
const dialogName = ({ tool, input }: ToolCall) =>
  nameFor("dialog", tool, input.command ?? input.file_path ?? fieldsOf(input));

/** What one run of the hook leaves for the next, since each event starts a process of its own. */
export class SessionFiles {
  readonly name: string;
  private readonly folder: string;

  /** Whatever in `identity` changes, the server or the key say, a different token is needed. */
  constructor(agent: string, ...identity: string[]) {
    this.name = nameFor(...identity);
    this.folder = join(configFolder(), agent, this.name);
  }

  session(): Session | undefined {
    const token = this.token();
    return token
      ? { token, ...(JSON.parse(readIfPresent(this.path("terms")) ?? "{}") as object) }
      : undefined;
  }

  /** The token, also when a new prompt has set it aside. */
  lastToken(): string | undefined {
    return this.token() ?? readIfPresent(this.path("last-token"));
  }

  saveSession({ token, confines, watches }: Session): void {
    writePrivate(this.path("terms"), JSON.stringify({ confines, watches }));
    writePrivate(this.path("token"), token);
    this.take("first-prompt");
  }

  /** Those of the last confined command, which the next is likely to have too. */
  openings(): Openings {
    const text = readIfPresent(this.path("openings"));
    return text === undefined ? NO_OPENINGS : (JSON.parse(text) as Openings);
  }

  saveOpenings(openings: Openings): void {
    writePrivate(this.path("openings"), JSON.stringify(openings));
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

  findCall(call: AgentCall): StartedCall | undefined {
    const text = readIfPresent(this.path(nameOf(call)));
    return text === undefined ? undefined : (JSON.parse(text) as StartedCall);
  }

  /** A dialog names its call by tool and input alone. Of calls that are alike, the first has the first dialog. */
  expectDialog(dialog: ToolCall, call: AgentCall): void {
    writePrivate(this.path(`${dialogName(dialog)}-${Date.now()}-${process.pid}`), nameOf(call));
  }

  takeDialog(dialog: ToolCall): StartedCall | undefined {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    for (const name of names.filter((each) => each.startsWith(dialogName(dialog))).sort()) {
      const callName = this.take(name);
      const started = callName && readIfPresent(this.path(callName));
      if (started) return JSON.parse(started) as StartedCall;
    }
    return undefined;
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
    for (const folder of [dirname(this.folder), passFolder()]) removeLeftovers(folder);
  }

  private token(): string | undefined {
    return readIfPresent(this.path("token"));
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
