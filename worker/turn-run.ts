import type { Logger } from "pino";
import { GateClient } from "../client/gate";
import { messageOf } from "../client/http";
import { ToolCaller } from "./call-tool";
import type { Claim } from "./claim";
import { claudeEngine } from "./engines/claude";
import type { Engine } from "./engines/engine";
import { scriptedEngine } from "./engines/scripted";
import { isOutage } from "./gate-errors";
import { recordedCalls } from "./history";
import type { Host } from "./host";
import { Lease, type Outcome } from "./lease";
import { openToolbox } from "./tools/toolbox";
import { Checkpoints } from "./workspace/checkpoints";
import { openWorkspace } from "./workspace/workspace";

/** Longer than the longest time that a server can give its classifier. */
const CLASSIFIED_TIMEOUT_MS = 50_000;

const engines: Record<Claim["runtime_kind"], Engine> = {
  scripted: scriptedEngine,
  claude_agent_sdk: claudeEngine,
};

/** One attempt at a claimed turn, from the claim to its end. */
export class TurnRun {
  /** It never rejects. */
  readonly ended: Promise<void>;
  private readonly lease: Lease;
  private readonly gate: GateClient;
  private readonly log: Logger;
  private caller?: ToolCaller;

  constructor(
    private readonly claim: Claim,
    private readonly host: Host,
  ) {
    const server = { url: host.serverUrl, token: claim.lease_token };
    const timeoutMs = claim.permission_mode === "auto" ? CLASSIFIED_TIMEOUT_MS : undefined;
    this.lease = new Lease(server);
    this.gate = new GateClient({ ...server, timeoutMs });
    this.log = host.log.child({ session: claim.session_id, turn: claim.turn_id });
    this.ended = this.run()
      .catch((error: unknown) => this.log.info(`Gave the turn up: ${messageOf(error)}`))
      .finally(() => this.lease.release());
  }

  get isWaiting(): boolean {
    return this.caller?.isWaiting ?? false;
  }

  async abandon(): Promise<void> {
    this.lease.release(new Error("The worker is stopping."));
    await this.ended;
  }

  private async run(): Promise<void> {
    const outcome = await this.play()
      .finally(() => this.caller?.settled())
      .catch((error: unknown) => this.outcomeOf(error));
    await this.lease.finish(outcome);
  }

  private async play(): Promise<Outcome> {
    const { claim, host, gate, lease } = this;
    const signal = lease.stopped;
    const engine = engines[claim.runtime_kind];
    const workspace = await openWorkspace(claim, host, signal);
    const toolbox = await openToolbox({ claim, host, gate, lease, workspace });
    const caller = new ToolCaller({
      claim,
      gate,
      lease,
      workspace,
      checkpoints: new Checkpoints(claim, workspace, lease),
      tools: [...toolbox.all, ...engine.tools],
    });
    this.caller = caller;

    const tools = toolbox.offered.map(({ name }) => ({ name }));
    const init = { type: "system", subtype: "init", tools, isolation: claim.isolation };
    await lease.append({ type: "system", key: `init:${claim.attempt_id}`, data: init });

    const reply = await engine.run(
      {
        message: claim.message,
        model: claim.model,
        earlierTurns: claim.earlier_turns,
        recordedCalls: recordedCalls(claim),
        tools: toolbox.offered,
        workspace: workspace.folder,
        stateFolder: workspace.engineFolder,
        signal,
        say: (key, text, parentCallId) =>
          lease.append({ type: "assistant", key, data: said(text, parentCallId) }),
      },
      (call) => caller.call(call),
    );
    const usage = {
      input_tokens: reply.inputTokens,
      output_tokens: reply.outputTokens,
      cost_usd: reply.costUsd?.toFixed(6),
    };
    const outcome = reply.failure
      ? await this.outcomeOf(reply.failure)
      : { outcome: "completed" as const, text: reply.text };
    return { ...outcome, ...usage };
  }

  /** Throws where the turn itself is sound, and is left for the next claim. */
  private async outcomeOf(error: unknown): Promise<Outcome> {
    this.lease.lost.throwIfAborted();
    if (this.lease.stopped.aborted) return { outcome: "interrupted", text: "" };
    if (isOutage(error)) throw error;
    const message = messageOf(error);
    this.log.warn(`The turn failed: ${message}`);
    await this.lease.append({ type: "error", key: `failed:${this.claim.attempt_id}`, data: { message } });
    return { outcome: "failed", text: message, terminal_reason: "engine_error" };
  }
}

function said(text: string, parentCallId?: string): object {
  const message = { content: [{ type: "text", text }] };
  return { type: "assistant", text, message, parent_tool_use_id: parentCallId ?? null };
}
