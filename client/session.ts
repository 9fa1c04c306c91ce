import { randomUUID } from "node:crypto";
import { AttachedSession } from "./attached-session";
import { findCredentials } from "./credentials";
import { stringifyExact } from "./exact-json";
import type { GateCall } from "./gate";
import { type CallState, type GateAnswer, refusalText } from "./gate-answer";
import { isObject, messageOf } from "./http";

export interface SessionOptions {
  /** The server. Default: `COUNTERSIGN_URL`, else what `countersign login` stored. */
  url?: string;
  /** Default: `COUNTERSIGN_KEY`, else what `countersign login` stored. */
  key?: string;
  /** The slug of the agent whose rules apply. */
  agent?: string;
  /** The id of the profile whose rules apply, where there is no agent. Default: `attached`. */
  profile?: string;
  title?: string;
  /** Your own id for the conversation. Opening it again, after a restart say, finds the same session. */
  externalId?: string;
  /** How long the server may take to answer. Default: 10 seconds. */
  timeoutMs?: number;
  /** How long the server may be away while a call waits, or its result is reported. Default: 60 seconds. */
  retryMs?: number;
}

export interface WrapOptions<Output> {
  /** What the session's record shows of an output. Default: a string as it is, anything else as JSON. */
  record?: (output: Output) => { content: string; link?: string };
}

export interface CallOptions {
  /** The model's id for the tool call. A call id runs at most once in a session. Default: random. */
  callId?: string;
  /** Aborting withdraws a call that waits. The wrapped function is given the signal too. */
  signal?: AbortSignal;
  /** What the person asked of the agent. Approvers and the classifier see it, and addresses are traced to it. */
  userRequest?: string;
  /** Called once if the call has to wait. `url` is the address of its request. */
  onWaiting?: (request: { reason: string; url?: string; expiresAt?: string }) => void;
  /** False throws a `CallRefusedError` where the call would wait, and leaves its request open. */
  wait?: boolean;
}

export interface CallStatus {
  callId: string;
  /** `pending` waits for an answer, and `approved` for you to run it. Any other is past running. */
  state: CallState;
  /** Why it asks, may run or was denied, in words for the model. */
  reason: string;
  /** The address of its request, if it had to ask. */
  url?: string;
  /** When it can no longer be answered or, once approved, be run. */
  expiresAt?: string;
}

export interface Session {
  readonly id: string;
  /** Returns `run` behind the gate: it is called only when the gate starts the call, with the approved input. */
  wrap<Input extends object, Output>(
    tool: string,
    run: (input: Input, context: { callId: string; signal?: AbortSignal }) => Output | Promise<Output>,
    options?: WrapOptions<Output>,
  ): (input: Input, options?: CallOptions) => Promise<Output>;
  /** Asks without waiting, and runs nothing. A wrapped function with the same call id and input runs it later. */
  ask(
    tool: string,
    input: object,
    options?: Pick<CallOptions, "callId" | "signal" | "userRequest">,
  ): Promise<CallStatus>;
  /** Where a call stands now. Undefined if the session has no such call. */
  status(callId: string): Promise<CallStatus | undefined>;
  /** Ends the session, which withdraws the calls that still wait. */
  end(): Promise<void>;
}

/** The gate did not let this call run. The message is written for the model. */
export class CallRefusedError extends Error {
  override readonly name = "CallRefusedError";

  constructor(
    message: string,
    /** `denied`, `pending` with `wait: false`, or the state in which an earlier call with the same id was found. */
    readonly state: string,
    /** For a denial: `person`, `expired`, `policy` or `cancelled`. */
    override readonly cause?: string,
  ) {
    super(message);
  }
}

/** Starts a session for an agent that runs in this process. */
export async function openSession(options: SessionOptions = {}): Promise<Session> {
  const externalId = options.externalId ?? randomUUID();
  const session = new AttachedSession({ ...options, ...findCredentials(options), externalId });
  const connection = await session.connect();
  const { gate } = connection;
  return {
    get id() {
      return connection.sessionId;
    },
    wrap:
      (tool, run, { record = recordAsText } = {}) =>
      async (input, { callId = randomUUID(), signal, userRequest, onWaiting, wait = true } = {}) => {
        const approvedInput = snapshot(input);
        const call: GateCall = { callId, tool, input: snapshot(input), userRequest };
        const decision = await gate.ask(call, {
          signal,
          ...(!wait && { until: 0, keepOpen: true }),
          onWaiting: ({ reason, url, expiresAt }) => onWaiting?.({ reason, url, expiresAt }),
        });
        if (!decision.run) {
          throw new CallRefusedError(refusalText(decision), decision.answer.state, decision.answer.cause);
        }
        const { attempt } = decision;
        const output = await gate
          .whileRunning(call, attempt, () => run(approvedInput, { callId, signal }))
          .catch(async (error: unknown) => {
            await session.record(gate, callId, attempt, { isError: true, content: messageOf(error) });
            throw error;
          });
        await session.record(gate, callId, attempt, { ...describe(output, record), isError: false });
        return output;
      },
    async ask(tool, input, { callId = randomUUID(), signal, userRequest } = {}) {
      const call: GateCall = { callId, tool, input: snapshot(input), userRequest };
      return statusOf(callId, await gate.submit(call, signal));
    },
    async status(callId) {
      const answer = await gate.status(callId);
      return answer && statusOf(callId, answer);
    },
    end: () => session.end(),
  };
}

function statusOf(callId: string, { state, reason, url, expiresAt }: GateAnswer): CallStatus {
  return { callId, state, reason, url, expiresAt };
}

const JSON_KINDS = /^\[object (Object|Array|String|Number|Boolean|Null|Undefined)\]$/;

/** A copy that the caller cannot change during the wait, and that holds nothing the request would not show. */
function snapshot<Input>(input: Input): Input {
  if (!isObject(input)) throw new TypeError("A tool's input must be an object.");
  const text = JSON.stringify(input, function (this: Record<string, unknown>, key, value: unknown) {
    const isJson = JSON_KINDS.test(Object.prototype.toString.call(this[key]));
    if (isJson && (typeof value !== "number" || Number.isFinite(value))) return value;
    throw new TypeError(`A tool's input must be plain JSON, and ${key ? `"${key}"` : "this"} is not.`);
  });
  return JSON.parse(text) as Input;
}

function recordAsText(output: unknown): { content: string } {
  return { content: typeof output === "string" ? output : stringifyExact(output) };
}

/** The call has run, so an output that cannot be described must not turn it into a failure. */
function describe<Output>(output: Output, record: NonNullable<WrapOptions<Output>["record"]>) {
  try {
    return record(output);
  } catch (error) {
    return { content: `[the output could not be recorded: ${messageOf(error)}]` };
  }
}
