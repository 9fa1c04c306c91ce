// One call of the agent's, as the policy and the gate know it. Each process that has a part in its life builds one.
import {
  crossing,
  type Effects,
  type Files,
  inSessionTemp,
  inspect,
  kindOf,
  localFiles,
  readsSecret,
  splitAdvice,
  type ToolCall,
  withMadePaths,
  withPlantedPath,
} from "../../policy";
import type { AskOptions, Decision, GateAnswer, GateClient } from "../gate";
import { isUnauthorized, messageOf } from "../http";
import { MAIN_SCRIPT, OWN_CODE } from "../installation";
import { configFolder, writePrivate } from "../private-files";
import { shellWords } from "../shell-words";
import { plantedPaths } from "../walls/planted";
import { targetFlags } from "../attach";
import type { CallEvent, Launcher, Reply } from "./adapter";
import { Confinement, tempFolderOf } from "./confinement";
import { type Context, gateOf } from "./context";
import { rewrite, translate } from "./dialect";
import { newLauncher } from "./launchers";
import type { Session, StartedCall } from "./session-files";

const STOP_HERE = "Stop here: no call runs until the user sends a new message.";
const PATH_FIELDS = ["file_path", "notebook_path", "path"];

export class GatedCall {
  readonly call: ToolCall;
  readonly gate: GateClient;
  readonly confinement?: Confinement;
  private readonly files: Files;
  private readonly madePaths: string[];
  private effects?: Effects;

  constructor(
    private readonly context: Context,
    readonly event: CallEvent,
    readonly session: Session,
    private readonly ids: Pick<StartedCall, "callId" | "attempt" | "madePaths">,
  ) {
    const { workspace, cwd, agentFolders, canLaunch } = event;
    const isConfined = session.confines && canLaunch;
    const temp = isConfined ? tempFolderOf(context) : undefined;
    this.call = translate(event.call, context.adapter.dialect);
    this.gate = gateOf(context, session.token);
    this.files = localFiles({
      workspace,
      cwd,
      privateFolders: [configFolder()],
      ownCode: OWN_CODE,
      agentFolders,
      temp,
    });
    this.confinement = isConfined ? new Confinement(context, this.files) : undefined;
    this.madePaths = ids.madePaths ?? this.confinement?.madePaths() ?? [];
  }

  /** Inspects the call where its files are, asks the gate, and waits for the answer. */
  async ask(options: AskOptions): Promise<Decision> {
    const { callId, attempt } = this.ids;
    const { hasOwnPrompts = false, asksInTerminal = false } = this.event;
    const proposal = {
      ...this.call,
      callId,
      inspect: () => (this.effects = this.inspect()),
      userRequest: this.context.files.prompt(),
      client: { confines: this.confinement !== undefined, hasOwnPrompts, asksInTerminal },
    };
    const decision = await this.gate.ask(proposal, { ...options, attempt }).catch((error: unknown) => {
      throw isUnauthorized(error) ? new Error(`${messageOf(error)} ${STOP_HERE}`) : error;
    });
    if (decision.run && decision.answer.requestId) this.confinement?.accept(this.madePaths);
    return decision;
  }

  /** How the agent must run a call that may run, or that it will ask about. It throws where the walls cannot be put up. */
  prepare(answer: GateAnswer): { started: StartedCall; reply: Pick<Reply, "input" | "advice"> } {
    const { event, session, files, effects, madePaths } = this;
    const launcher = kindOf(this.call.tool) === "shell" ? this.writeLauncher(answer) : undefined;
    const input = this.inputFor(launcher);
    const isMoved = JSON.stringify(input) !== JSON.stringify(event.call.input);
    const advice = [
      isMoved && !launcher && `In this session /tmp is ${files.temp}. Give file tools that path.`,
      this.confinement && effects && answer.requestId && splitAdvice(effects),
    ];
    const started: StartedCall = {
      ...this.ids,
      token: session.token,
      readsSecret: effects !== undefined && readsSecret(effects),
      launcher,
      madePaths,
      place: this.confinement && { workspace: event.workspace, agentFolders: event.agentFolders },
      offered: answer.askInTerminal ? { event, session } : undefined,
    };
    return {
      started,
      reply: { input: isMoved ? input : undefined, advice: advice.filter(Boolean).join(" ") || undefined },
    };
  }

  /** Begins on the walls of a command that is likely to run inside them. */
  getReady(): void {
    const { call, effects, confinement } = this;
    if (kindOf(call.tool) === "shell" && effects && !crossing(effects)) confinement?.surveyAhead();
  }

  private inspect(): Effects {
    const effects = withMadePaths(inspect(this.call, this.files), this.madePaths);
    if (!this.confinement) return effects;
    return withPlantedPath(effects, (words) => plantedPaths(this.files, process.env, words));
  }

  private writeLauncher({ walls, askInTerminal }: GateAnswer): Launcher | undefined {
    const { context, confinement, event } = this;
    const { id: program, shell } = context.adapter;
    if (walls && !(shell && confinement)) throw new Error("This agent's commands cannot be confined.");
    if (!shell || !event.canLaunch || !(walls || askInTerminal)) return undefined;

    const launcher = newLauncher(context, this.files.workspace, walls !== undefined);
    const yes = [
      "hook",
      program,
      ...targetFlags(context.target),
      "--session",
      context.sessionId,
      "--yes",
      this.ids.callId,
    ];
    const lines = [
      // The agent tells its hooks of a Yes only once the command is over.
      askInTerminal ? `${shellWords([process.execPath, MAIN_SCRIPT, ...yes])} </dev/null || exit 126\n` : "",
      walls && confinement ? confinement.wallsFor(launcher, shell, walls) : 'exec "$@"\n',
    ];
    writePrivate(launcher.path, lines.join(""));
    return launcher;
  }

  private inputFor(launcher: Launcher | undefined): ToolCall["input"] {
    const { call, event, files } = this;
    const { dialect, shell } = this.context.adapter;
    if (launcher && shell)
      return rewrite(event.call, dialect, ["command"], (command) => shell.launch(command, launcher));
    if (!["read", "write"].includes(kindOf(call.tool))) return event.call.input;
    const fields = call.tool === "Glob" ? [...PATH_FIELDS, "pattern"] : PATH_FIELDS;
    return rewrite(event.call, dialect, fields, (path) => inSessionTemp(path, files));
  }
}
