import { badAnswer, isObject, type Endpoint, type JsonObject } from "./http";
import type { Openings } from "./walls/context";

const CALL_STATES = ["pending", "approved", "started", "executed", "failed", "unknown", "denied"] as const;
export type CallState = (typeof CALL_STATES)[number];

export interface CallResult {
  isError: boolean;
  content: string;
  link?: string;
}

export interface QuestionAnswer {
  question: string;
  selected: string[];
  free_text: string | null;
}

export interface GateAnswer {
  state: CallState;
  run: boolean;
  reason: string;
  cause?: string;
  requestId?: string;
  expiresAt?: string;
  /** The address of the call's request. */
  url?: string;
  result?: CallResult;
  answers?: QuestionAnswer[];
  /** The commit that a hosted agent's push is to send. */
  gitCommit?: string;
  /** Set for a command that must run confined. */
  walls?: Openings;
  /** Whether the request is to be put in the agent's terminal too. */
  askInTerminal?: boolean;
  /** Whether the call is left to the agent's own prompts. */
  leaveToAgent?: boolean;
}

const text = (value: unknown) => (typeof value === "string" ? value : undefined);

function openingsIn(walls: JsonObject): Openings {
  const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
  return {
    hostPorts: list(walls.host_ports).map(Number),
    variables: list(walls.variables).map(String),
    readFolders: list(walls.read_folders).map(String),
    writeFolders: list(walls.write_folders).map(String),
  };
}

/** Only a whole and consistent answer can let a call run. */
export function readAnswer(endpoint: Endpoint, body: JsonObject): GateAnswer {
  const { run, result, answers } = body;
  const state = CALL_STATES.find((known) => known === body.state);
  if (!state) throw badAnswer(endpoint, "the answer names no known state");
  if (typeof run !== "boolean") throw badAnswer(endpoint, "the answer does not say whether to run");
  if (run && state !== "started") throw badAnswer(endpoint, `the answer says to run a call that is ${state}`);
  return {
    state,
    run,
    reason: text(body.reason) ?? "",
    cause: text(body.cause),
    requestId: text(body.request_id),
    expiresAt: text(body.expires_at),
    url: text(body.url),
    gitCommit: text(body.git_commit),
    walls: isObject(body.walls) ? openingsIn(body.walls) : undefined,
    askInTerminal: body.ask_in_terminal === true,
    leaveToAgent: body.leave_to_agent === true,
    result: isObject(result)
      ? { isError: result.is_error !== false, content: text(result.content) ?? "", link: text(result.link) }
      : undefined,
    answers: Array.isArray(answers) ? (answers as QuestionAnswer[]) : undefined,
  };
}

export function isWaiting({ state }: GateAnswer): boolean {
  return state === "pending" || state === "approved";
}

export function stillWaiting({ url }: GateAnswer): CallResult {
  const content =
    `Waiting for approval${url ? ` at ${url}` : ""}. Nothing has run yet. ` +
    "Call again with exactly the same arguments to keep waiting for the same request.";
  return { isError: true, content };
}

/** What the model is told of a call that this attempt does not run. */
export function resultInstead({ state, reason, result }: GateAnswer): CallResult {
  if (state === "denied") return { isError: true, content: result?.content || `Denied: ${reason}` };
  if (result && (state === "executed" || state === "failed")) return result;
  return {
    isError: true,
    content: "This call was started before and may have run. Check what it did; do not retry it blindly.",
  };
}

/** The same as a refusal, for a client that cannot hand the model an earlier result as this call's own. */
export function refusalText({ answer, result }: { answer: GateAnswer; result: CallResult }): string {
  const ranBefore = answer.result && (answer.state === "executed" || answer.state === "failed");
  return ranBefore
    ? `This call already ran, and was not run again. Its result:\n${result.content}`
    : result.content;
}
