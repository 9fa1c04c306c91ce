// Every agent's hook goes through these steps, each in a process of its own.
import { GateClient } from "../gate";
import { isUnauthorized, type JsonObject } from "../http";
import type { HookEvent, Reply } from "./adapter";
import { type Context, contextOf, type HookRun } from "./context";
import { gateCall } from "./gate-call";
import { reportResult } from "./report-result";

const MAX_PROMPT_CHARS = 8_000;

/** Acts on one of the agent's messages, and returns what to print for it, if anything. */
export async function handleMessage(message: JsonObject, run: HookRun): Promise<object | undefined> {
  const event = run.adapter.read(message);
  const reply = event && (await handleEvent(event, contextOf(run, event.sessionId)));
  return reply ? run.adapter.write(reply, message) : undefined;
}

async function handleEvent(event: HookEvent, context: Context): Promise<Reply | void> {
  switch (event.type) {
    case "prompt":
      return context.files.savePrompt(event.text.slice(0, MAX_PROMPT_CHARS));
    case "call":
      return gateCall(event, context);
    case "result":
      return reportResult(event, context);
    case "end":
      return endSession(context);
  }
}

async function endSession({ credentials: { url }, files }: Context): Promise<void> {
  const token = files.lastToken();
  files.remove();
  if (!token) return;
  await new GateClient({ url, token }).end().catch((error: unknown) => {
    if (!isUnauthorized(error)) throw error;
  });
}
