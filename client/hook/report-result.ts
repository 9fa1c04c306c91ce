import { rmSync } from "node:fs";
import type { GateClient } from "../gate";
import { CountersignError, messageOf } from "../http";
import { resultText } from "../result-text";
import type { OverEvent, Reply, ResultEvent } from "./adapter";
import { type Context, gateOf } from "./context";
import { dropPass } from "./pass";
import type { StartedCall } from "./session-files";

const REPORT_PATIENCE_MS = 15_000;
const MAX_COMMENT_CHARS = 2_000;

export async function reportResult(event: ResultEvent, context: Context): Promise<Reply | void> {
  const {
    credentials: { url },
    files,
  } = context;
  const { id } = event.call;
  const call = files.takeCall(event.call) ?? takeWhole(event, context);
  if (!call) {
    // The call never started, so its hook was stopped before it could withdraw the request.
    const token = files.lastToken();
    if (token && id) await gateOf(context, token).withdraw(id);
    return;
  }
  if (id) dropPass(url, id);
  if (call.launcher && !event.stillRuns) rmSync(call.launcher.path, { force: true });
  const output = resultText(event.output);
  const { place } = call;
  const advice =
    place &&
    (await import("./after-confined")).afterConfined({ ...call, place }, event.isError, output, context);

  // A launcher reports the Yes itself, before its command begins.
  const approvedInTerminal = call.offered && !call.launcher ? true : undefined;
  const result = { isError: event.isError, content: call.readsSecret ? "" : output, approvedInTerminal };
  const gate = gateOf(context, call.token, REPORT_PATIENCE_MS);
  await gate.report(call.callId, call.attempt, result).catch(async (error: unknown) => {
    if (call.offered && neverStarted(error)) return gate.withdraw(call.callId);
    throw new Error(
      `The call ran, so do not repeat it, but its result was not recorded. ${messageOf(error)}`,
    );
  });
  if (advice) return { advice };
}

/** A step that was gated as the call that it is part of has that call's result. */
function takeWhole({ call, partOf }: ResultEvent, { files }: Context): StartedCall | undefined {
  return partOf ? files.takeCall({ ...call, id: partOf }) : undefined;
}

/** Settles the calls that the agent's own prompts or rules stopped, of which no other event tells. */
export async function reportUnrun({ calls }: OverEvent, context: Context): Promise<void> {
  const { credentials, files } = context;
  for (const over of calls) {
    const call = files.takeCall(over);
    if (!call) continue;
    if (over.id) dropPass(credentials.url, over.id);
    if (call.launcher) rmSync(call.launcher.path, { force: true });
    await settleUnrun(gateOf(context, call.token), call, over);
  }
}

async function settleUnrun(
  gate: GateClient,
  call: StartedCall,
  { told, comment }: OverEvent["calls"][number],
): Promise<void> {
  if (call.offered && comment !== undefined) {
    await gate.reportTerminalAnswer(call.callId, "deny", comment.slice(0, MAX_COMMENT_CHARS));
  }
  await gate
    .report(call.callId, call.attempt, { isError: true, content: `Not run: ${told}` })
    .catch((error: unknown) => {
      if (!neverStarted(error)) throw error;
      return gate.withdraw(call.callId);
    });
}

function neverStarted(error: unknown): boolean {
  return error instanceof CountersignError && error.code === "ATTEMPT_CONFLICT";
}
