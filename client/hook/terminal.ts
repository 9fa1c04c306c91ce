// A request that is open in the agent's own dialog and in the inbox at once. The first answer wins.
import { refusalText } from "../gate-answer";
import type { DialogEvent, Reply } from "./adapter";
import type { Context } from "./context";
import { GatedCall } from "./gated-call";
import type { StartedCall } from "./session-files";

function resume(
  context: Context,
  { offered, callId, attempt, madePaths }: StartedCall,
): GatedCall | undefined {
  return offered && new GatedCall(context, offered.event, offered.session, { callId, attempt, madePaths });
}

/** Closes the dialog when the request is settled elsewhere. The agent stops this hook on a No. */
export async function attendDialog({ call }: DialogEvent, context: Context): Promise<Reply | void> {
  const started = context.files.takeDialog(call);
  if (started?.isApproved) return { decision: "allow" };
  const gated = started && resume(context, started);
  if (!gated) return;
  const { signal } = context;
  try {
    const decision = await gated.ask({ signal, keepOpen: true });
    return decision.run ? { decision: "allow" } : { decision: "deny", reason: refusalText(decision) };
  } catch (error) {
    // With the server away, a Yes could run what has been denied meanwhile.
    if (!signal.aborted) return { decision: "deny", reason: (error as Error).message };
    if ((error as Error).cause === "SIGTERM") await gated.gate.reportTerminalAnswer(started.callId, "deny");
    else await gated.gate.withdraw(started.callId);
  }
}

/** A command's launcher runs this on a Yes. It throws unless that Yes came first, or the request was approved. */
export async function startOnYes(callId: string, context: Context): Promise<void> {
  const started = context.files.findCall({ id: callId, tool: "", input: {} });
  const gated = started && resume(context, started);
  if (!gated) throw new Error("Not run: this command's request is over.");
  await gated.gate.reportTerminalAnswer(callId, "allow");
  const decision = await gated.ask({ signal: context.signal });
  if (!decision.run) throw new Error(`Not run. ${refusalText(decision)}`);
}
