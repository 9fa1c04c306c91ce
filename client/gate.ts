import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  isWaiting,
  readAnswer,
  resultInstead,
  stillWaiting,
  type CallResult,
  type GateAnswer,
} from "./gate-answer";
import {
  badAnswer,
  CountersignError,
  isUnauthorized,
  requestJson,
  type Endpoint,
  type JsonResponse,
  type RequestOptions,
} from "./http";
import { cutToFit } from "./result-text";

export type { CallResult, GateAnswer, QuestionAnswer } from "./gate-answer";

const LONG_POLL_SECONDS = 25;
const SHORTEST_REPEAT_MS = 200;
const RESTART_PATIENCE_MS = 60_000;
const WITHDRAW_TIMEOUT_MS = 1_000;
const RENEW_EVERY_MS = 60_000;
const TOKEN_DEAD = "This Countersign session has ended, or its credential was revoked.";
const CHANGED = "Not run: what this call would touch changed while it waited. Propose it again.";

export interface GateCall {
  callId: string;
  tool: string;
  input: unknown;
  /** Lists the call's effects as they are now. It runs before each repeat, and again after a wait. */
  inspect?: () => unknown;
  userRequest?: string;
  parentCallId?: string;
  runSeconds?: number;
  /** What a coding agent's hook can do for this call. */
  client?: { confines: boolean; hasOwnPrompts: boolean; asksInTerminal: boolean };
}

export interface AskOptions {
  /** Stops the wait: `ask` rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Leaves the request open when `ask` gives up (on some errors only, if a function), for a later `ask`. */
  keepOpen?: boolean | ((error: unknown) => boolean);
  /** Called once, when the call turns out to wait. */
  onWaiting?: (answer: GateAnswer) => void;
  /** The time (as `Date.now()`) at which to return although the call still waits. */
  until?: number;
  /** For an attempt that spans several processes. */
  attempt?: string;
  /** Called once the first request has left, to use the time until its answer. It must not throw. */
  meanwhile?: () => void;
}

export type Decision =
  | { run: true; attempt: string; answer: GateAnswer }
  /** `result` is what to tell the model instead. */
  | { run: false; result: CallResult; answer: GateAnswer };

export interface OfferedTool {
  name: string;
  description?: string;
  annotations?: unknown;
}

interface GateEndpoint extends Endpoint {
  token: string;
  /** How long the server may be away once a call waits or has run. */
  retryMs?: number;
  /** Gives a token in place of one that has died, if the work may go on. */
  renewToken?: () => Promise<string | undefined>;
}

/** One session's gate. Every failure throws, so nothing runs unless the server said that it may. */
export class GateClient {
  constructor(private endpoint: GateEndpoint) {}

  /** Asks whether a call may run, and waits while it is pending or its session is paused. */
  async ask(call: GateCall, options: AskOptions = {}): Promise<Decision> {
    const { signal, keepOpen, meanwhile, until = Infinity, attempt = randomUUID() } = options;
    signal?.throwIfAborted();
    let effects = await call.inspect?.();
    try {
      // The first request does not wait, so a hung server shows soon and the request's address is known.
      let answer = await this.propose(call, attempt, effects, { signal, meanwhile });
      if (!isWaiting(answer)) return decision(answer, attempt);
      options.onWaiting?.(answer);
      while (isWaiting(answer) && Date.now() < until) {
        const askedAt = Date.now();
        const waitSeconds = Math.min(LONG_POLL_SECONDS, Math.ceil((until - askedAt) / 1000));
        effects = await call.inspect?.();
        answer = await this.propose(call, attempt, effects, {
          signal,
          waitSeconds,
          retryMs: this.patience,
          until,
        });
        if (isWaiting(answer) && Date.now() - askedAt < SHORTEST_REPEAT_MS) await sleep(SHORTEST_REPEAT_MS);
      }
      if (isWaiting(answer)) return { run: false, answer, result: stillWaiting(answer) };
      if (answer.run && JSON.stringify(await call.inspect?.()) !== JSON.stringify(effects)) {
        const result = { isError: true, content: CHANGED };
        await this.report(call.callId, attempt, result);
        return { run: false, result, answer: { ...answer, state: "failed", run: false } };
      }
      signal?.throwIfAborted();
      return decision(answer, attempt);
    } catch (error) {
      // After a conflict, the call with this id is another one, and not ours to withdraw.
      const isConflict = error instanceof CountersignError && error.status === 409;
      const isKept = typeof keepOpen === "function" ? keepOpen(error) : keepOpen;
      if (!isKept && !isConflict) await this.withdraw(call.callId, attempt);
      throw error;
    }
  }

  /** Makes or finds the call's record, and neither waits nor starts it. */
  submit(call: GateCall, signal?: AbortSignal): Promise<GateAnswer> {
    return this.propose(call, randomUUID(), undefined, { signal }, false);
  }

  /** Undefined if the session has no such call. */
  async status(callId: string): Promise<GateAnswer | undefined> {
    try {
      return readAnswer(this.endpoint, (await this.post(callPath(callId, "status"), {})).body);
    } catch (error) {
      if (error instanceof CountersignError && error.code === "NOT_FOUND") return undefined;
      throw error;
    }
  }

  /** Runs `work`, and keeps an attached session's started call from turning `unknown` meanwhile. */
  async whileRunning<T>(
    call: GateCall,
    attempt: string,
    work: () => T | Promise<T>,
    abandoned?: AbortSignal,
  ): Promise<T> {
    // A missed renewal costs little: a late result is still recorded.
    const renew = () => this.propose(call, attempt, undefined, {}).catch(() => {});
    const timer = setInterval(renew, RENEW_EVERY_MS).unref();
    abandoned?.addEventListener("abort", () => clearInterval(timer));
    try {
      return await work();
    } finally {
      clearInterval(timer);
    }
  }

  async report(
    callId: string,
    attempt: string,
    { isError, content, link, approvedInTerminal }: CallResult & { approvedInTerminal?: boolean },
    options: Pick<RequestOptions, "signal" | "retryMs"> = {},
  ): Promise<void> {
    const body = {
      attempt,
      is_error: isError,
      content: cutToFit(content),
      link,
      approved_in_terminal: approvedInTerminal,
    };
    await this.post(callPath(callId, "result"), body, {
      retryMs: this.patience,
      ...options,
    });
  }

  /**
   * Withdraws a call that has not started. It never throws: a request that cannot be withdrawn expires.
   * The server may have started the call just as `attempt` gave up, and then hears that it did not run.
   */
  async withdraw(callId: string, attempt?: string): Promise<void> {
    const options = { retryMs: 0, signal: AbortSignal.timeout(WITHDRAW_TIMEOUT_MS) };
    try {
      const { body } = await this.post(callPath(callId, "cancel"), {}, options);
      if (attempt && body.state === "started") {
        await this.report(callId, attempt, { isError: true, content: "Cancelled before it ran." }, options);
      }
    } catch {
      return;
    }
  }

  /** Changes nothing if the request was settled first. */
  async reportTerminalAnswer(callId: string, decision: "allow" | "deny", reason?: string): Promise<void> {
    await this.post(callPath(callId, "answer"), { decision, reason });
  }

  async end(): Promise<void> {
    await this.post("/gate/end", {});
  }

  /** The bare names of those of an MCP server's tools that the session has. */
  async offeredTools(server: string, tools: OfferedTool[]): Promise<string[]> {
    const described = tools.map(({ name, description, annotations }) => ({ name, description, annotations }));
    const { body } = await this.post("/gate/tools", { server, tools: described });
    if (!Array.isArray(body.offered)) throw badAnswer(this.endpoint, "the answer lists no tools");
    return body.offered.map(String);
  }

  private get patience(): number {
    return this.endpoint.retryMs ?? RESTART_PATIENCE_MS;
  }

  private post(path: string, body: object, options?: RequestOptions): Promise<JsonResponse> {
    const send = () => requestJson(this.endpoint, path, body, options);
    return send()
      .catch(async (error: unknown) => {
        const token = isUnauthorized(error) && (await this.endpoint.renewToken?.());
        if (!token) throw error;
        this.endpoint = { ...this.endpoint, token };
        return send();
      })
      .catch((error: unknown) => {
        throw isUnauthorized(error) ? new CountersignError(TOKEN_DEAD, "UNAUTHORIZED", 401) : error;
      });
  }

  private async propose(
    call: GateCall,
    attempt: string,
    effects: unknown,
    options: RequestOptions,
    start?: false,
  ) {
    const proposal = {
      call_id: call.callId,
      attempt,
      tool: call.tool,
      input: call.input,
      effects,
      start,
      user_request: call.userRequest,
      parent_call_id: call.parentCallId,
      wait_seconds: options.waitSeconds,
      run_seconds: call.runSeconds,
      confines: call.client?.confines,
      has_own_prompts: call.client?.hasOwnPrompts,
      asks_in_terminal: call.client?.asksInTerminal,
    };
    const { body } = await this.post("/gate/calls", proposal, options);
    return readAnswer(this.endpoint, body);
  }
}

function callPath(callId: string, action: string): string {
  return `/gate/calls/${encodeURIComponent(callId)}/${action}`;
}

function decision(answer: GateAnswer, attempt: string): Decision {
  return answer.run ? { run: true, attempt, answer } : { run: false, result: resultInstead(answer), answer };
}
