// Every agent's hook goes through these steps, each in a process of its own.
import { isUnauthorized, type JsonObject, messageOf } from "../http";
import type { HookEvent, Reply } from "./adapter";
import { type Context, contextOf, gateOf, type HookRun } from "./context";
import { removeLaunchers } from "./launchers";
import { reportResult, reportUnrun } from "./report-result";

const MAX_PROMPT_CHARS = 8_000;

/** Acts on one of the agent's messages, and returns what to print for it, if anything. */
export async function handleMessage(message: JsonObject, run: HookRun): Promise<object | undefined> {
  const event = run.adapter.read(message, run.target);
  try {
    const reply = event && (await handleEvent(event, contextOf(run, event.sessionId)));
    return reply ? run.adapter.write(reply, message) : undefined;
  } catch (error) {
    if (event?.type !== "call" || !run.adapter.hidesFailures) throw error;
    return run.adapter.write({ decision: "deny", reason: messageOf(error) }, message);
  }
}

async function handleEvent(event: HookEvent, context: Context): Promise<Reply | void> {
  switch (event.type) {
    case "prompt":
      return context.files.savePrompt(event.text.slice(0, MAX_PROMPT_CHARS));
    case "call":
      // Most other events have no need of the policy and its shell parser.
      return (await import("./gate-call")).gateCall(event, context);
    case "dialog":
      return (await import("./terminal")).attendDialog(event, context);
    case "over":
      return reportUnrun(event, context);
    case "result":
      return reportResult(event, context);
    case "end":
      return endSession(context);
  }
}

async function endSession(context: Context): Promise<void> {
  const { files } = context;
  const token = files.lastToken();
  files.remove();
  removeLaunchers(context);
  try {
    if (token) await gateOf(context, token).end();
  } catch (error) {
    if (!isUnauthorized(error)) throw error;
  } finally {
    (await import("./confinement")).removeSessionFolder(context);
  }
}
