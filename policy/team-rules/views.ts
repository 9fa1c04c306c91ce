// A condition is tried on each view of a call: for a shell call, one for each of its commands.
import type { InspectedCall } from "../call";
import type { Part } from "../effects";
import { inspect } from "../inspect";
import type { Bindings } from "./cel/condition";
import type { Variable } from "./cel/types";
import { type Command, ownCommand, possibleCommands } from "./commands";
import { coversTool } from "./tool-names";
import * as variables from "./variables";
import type { Word } from "./wrappers";

export interface View {
  bindings: Bindings;
  /** The command that it shows, if it shows one. */
  part?: Part;
}

const MAX_PUSHES = 64;
const MAX_LISTED_PROGRAMS = 16;
const NO_COMMANDS = [{ command: variables.NO_COMMAND, part: undefined }];

export class Views {
  private readonly ofCall: Bindings = {};
  private readonly allBindings: Bindings[] = [];
  private readonly made = new Map<string, View[]>();
  private loadedCommands?: ReturnType<typeof possibleCommands>;
  private loadedPushes?: Bindings[];

  constructor(
    private readonly call: InspectedCall,
    private readonly context: variables.CallContext,
  ) {}

  /** The programs of all views, an allowing rule's too. Null stands for any: one that is unknown, or too many to list. */
  programs(): Word[] {
    const programs = new Set(this.shownCommands.map(({ command }) => command.program));
    return programs.size > MAX_LISTED_PROGRAMS ? [null] : [...programs];
  }

  mayPush(): boolean {
    return this.pushes.some(({ push }) => push !== null);
  }

  /** For a rule that asks or denies: all that the call may do. */
  ofAnything(read: ReadonlySet<Variable>): View[] {
    this.load(read);
    const [hasCommand, hasPush] = [read.has("command"), read.has("push")];
    return this.once(`${hasCommand} ${hasPush}`, () => {
      const pushes = hasPush ? this.pushes : [{}];
      const views: View[] = [];
      for (const { command, part } of hasCommand ? this.shownCommands : NO_COMMANDS) {
        const own = hasCommand ? variables.commandBindings(command) : {};
        for (const push of pushes) views.push(this.view(part, own, push));
      }
      return views;
    });
  }

  /** For a rule that allows: each command alone, and only those whose every word is known. */
  ofEachCommand(read: ReadonlySet<Variable>): View[] {
    const { call } = this;
    this.load(read);
    if (call.kind !== "shell")
      return this.once("allow", () => this.pushes.map((push) => this.view(undefined, push)));
    const [hasInput, hasPaths, hasAddresses] = [read.has("input"), read.has("paths"), read.has("addresses")];
    return this.once(`allow ${hasInput} ${hasPaths} ${hasAddresses}`, () =>
      call.effects.parts.flatMap((part) => {
        const command = ownCommand(part);
        const isPlain = command && command.program === part.words[0] && !command.args.includes(null);
        // An older client does not say whether it cut the words short.
        if (!isPlain || part.folder === undefined) return [];
        const own = {
          ...variables.commandBindings(command),
          ...(hasInput && { input: variables.inputOfPart(call, part) }),
          ...(hasPaths && { paths: variables.pathsOf([part]) }),
          ...(hasAddresses && { addresses: variables.addressesOf(call, this.context, part) }),
        };
        return orNoPush(variables.pushesOf(part)).map((push) => this.view(part, own, push));
      }),
    );
  }

  private get commands(): ReturnType<typeof possibleCommands> {
    const { call } = this;
    // A rule about `Bash` also holds back an agent's own function called `bash`, which nobody has inspected.
    if (call.kind !== "shell")
      return coversTool(["Bash"], call.tool, false)
        ? (this.loadedCommands ??= possibleCommands(inspect({ ...call, tool: "Bash" }, null).parts))
        : [];
    const isOlder = call.effects.parts.some(({ words, folder }) => words.length > 0 && folder === undefined);
    return (this.loadedCommands ??= possibleCommands((isOlder ? inspect(call, null) : call.effects).parts));
  }

  private get shownCommands(): { command: Command; part?: Part }[] {
    return this.commands.length > 0 ? this.commands : NO_COMMANDS;
  }

  private get pushes(): Bindings[] {
    return (this.loadedPushes ??= this.findPushes());
  }

  private findPushes(): Bindings[] {
    const { call, context } = this;
    const pushes = variables.platformPush(call, context);
    const inspected = new Set<number | undefined>();
    for (const part of call.effects.parts) {
      for (const push of variables.pushesOf(part)) {
        pushes.push(push);
        inspected.add(part.span?.start);
      }
    }
    for (const { command, part } of this.commands)
      if (!inspected.has(part.span?.start)) pushes.push(...variables.pushesBehind(command));
    return pushes.length > MAX_PUSHES ? variables.UNKNOWN_PUSHES : orNoPush(pushes);
  }

  private load(read: ReadonlySet<Variable>): void {
    for (const name of read) {
      if (name === "command" || name === "push" || name in this.ofCall) continue;
      const value = (this.ofCall[name] = variables.OF_CALL[name](this.call, this.context));
      for (const bindings of this.allBindings) if (!(name in bindings)) bindings[name] = value;
    }
  }

  private view(part: Part | undefined, ...own: Bindings[]): View {
    const bindings: Bindings = Object.assign({}, this.ofCall, ...own);
    this.allBindings.push(bindings);
    return { part, bindings };
  }

  private once(key: string, make: () => View[]): View[] {
    let views = this.made.get(key);
    if (!views) this.made.set(key, (views = make()));
    return views;
  }
}

function orNoPush(pushes: Bindings[]): Bindings[] {
  return pushes.length > 0 ? pushes : [variables.NO_PUSH];
}
