import { randomUUID } from "node:crypto";
import { addAbortListener, setMaxListeners } from "node:events";
import type { CallResult, Decision, GateClient } from "../client/gate";
import { inspect, readsSecret, SECRET_RESULT_NOTE, type Effects } from "../policy";
import type { Claim } from "./claim";
import type { ProposedCall } from "./engines/engine";
import { isRefusal } from "./gate-errors";
import type { Lease } from "./lease";
import { failure, resultOf, type Tool, type ToolContext } from "./tools/tool";
import type { Checkpoints } from "./workspace/checkpoints";
import type { Workspace } from "./workspace/workspace";

const CHANGED = "Not run: what this call would touch changed after it was allowed. Propose it again.";

interface Parts {
  claim: Claim;
  gate: GateClient;
  lease: Lease;
  workspace: Workspace;
  checkpoints: Checkpoints;
  tools: Tool[];
}

/** The only way from an engine to a tool: inspect, ask the gate, inspect again, run, report. */
export class ToolCaller {
  private readonly open = new Set<Promise<unknown>>();
  private readonly waiting = new Set<ProposedCall>();
  private readonly ending = new AbortController();
  /** No call may wait any longer: the turn was stopped, or its engine is done. */
  private readonly isOver: AbortSignal;
  private workspaceFree: Promise<unknown> = Promise.resolve();
  private lastRecorded = Promise.resolve();

  constructor(private readonly parts: Parts) {
    this.isOver = AbortSignal.any([parts.lease.stopped, this.ending.signal]);
    setMaxListeners(0, this.isOver);
  }

  /** Whether a call waits for a person, or for its session to be resumed. */
  get isWaiting(): boolean {
    return this.waiting.size > 0;
  }

  /** Whatever happens to the call is a result for the model. It rejects only when the turn cannot go on. */
  call(call: ProposedCall): Promise<CallResult> {
    const result = this.gateAndRun(call).catch((error: unknown) => {
      if (isRefusal(error)) return this.refused(error.message);
      throw error;
    });
    this.open.add(result);
    return result.finally(() => this.open.delete(result));
  }

  /** Withdraws the calls that still wait, and lets those that run report, so that the turn can end. */
  async settled(): Promise<void> {
    this.ending.abort();
    await Promise.allSettled(this.open);
  }

  private async gateAndRun(call: ProposedCall): Promise<CallResult> {
    const { checkpoints, gate, lease, workspace, tools } = this.parts;
    lease.stopped.throwIfAborted();
    const tool = tools.find(({ name }) => name === call.tool);
    const unsaved = tool?.needsCheckpoint && (await this.alone(() => checkpoints.save()));
    if (unsaved) return failure(unsaved);
    const { decision, effects } = await this.ask(call);
    // An interrupt cancels calls, and the engine must hear of it before it goes on from this result.
    if (decision.answer.cause === "cancelled") await lease.renew();
    if (!decision.run) return decision.result;

    const context = { workspace, effects, answer: decision.answer, signal: lease.stopped };
    const run = () => this.run(tool, call, context);
    const { isSecret, ...result } = await (tool?.usesWorkspace
      ? this.alone(() => run().finally(() => checkpoints.save()))
      : run());
    const content = isSecret ? SECRET_RESULT_NOTE : result.content;
    await gate.report(call.id, decision.attempt, { ...result, content }, { signal: lease.lost });
    return result;
  }

  private async ask(call: ProposedCall): Promise<{ decision: Decision; effects: Effects }> {
    const { claim, gate, lease } = this.parts;
    let effects!: Effects;
    let interruption: Disposable | undefined;
    const proposal = {
      callId: call.id,
      tool: call.tool,
      input: call.input,
      parentCallId: call.parentId,
      inspect: () => (effects = this.inspect(call)),
    };
    // Calls are recorded one after another, so that their requests come in the order of their proposal.
    // In `auto` each would wait for the classifier's verdict on the one before.
    const earlier = this.lastRecorded;
    let recorded = () => {};
    if (claim.permission_mode !== "auto") this.lastRecorded = new Promise((resolve) => (recorded = resolve));
    const onWaiting = () => {
      recorded();
      this.waiting.add(call);
      interruption = addAbortListener(this.isOver, () => this.withdraw(call));
    };
    try {
      await earlier;
      const decision = await gate.ask(proposal, { signal: lease.lost, keepOpen: true, onWaiting });
      return { decision, effects };
    } finally {
      recorded();
      this.waiting.delete(call);
      interruption?.[Symbol.dispose]();
    }
  }

  /** Such a call has no record, so an event tells the people who watch. */
  private async refused(cause: string): Promise<CallResult> {
    const message = `A call was not run, as the gate cannot take it. ${cause}`;
    await this.parts.lease.append({
      type: "error",
      key: randomUUID(),
      data: { message, code: "CALL_REFUSED" },
    });
    return failure(message);
  }

  private async run(
    tool: Tool | undefined,
    call: ProposedCall,
    context: ToolContext,
  ): Promise<CallResult & { isSecret?: boolean }> {
    if (!tool) return failure(`Not run: this worker has no tool named ${call.tool}.`);
    if (context.signal.aborted) return failure("Not run: the turn was interrupted.");
    if (JSON.stringify(this.inspect(call)) !== JSON.stringify(context.effects)) return failure(CHANGED);
    return { ...(await resultOf(tool.run(call.input, context))), isSecret: readsSecret(context.effects) };
  }

  /** One call at a time has the workspace, so that none can change what another was judged on, or its edit. */
  private alone<Result>(run: () => Promise<Result>): Promise<Result> {
    const result = this.workspaceFree.then(run);
    this.workspaceFree = result.catch(() => {});
    return result;
  }

  private inspect({ tool, input }: ProposedCall): Effects {
    return inspect({ tool, input }, this.parts.workspace.files());
  }

  private withdraw(call: ProposedCall): void {
    // A request outlives a lease: the next worker takes it up.
    if (!this.parts.lease.lost.aborted) void this.parts.gate.withdraw(call.id);
  }
}
