import { GateClient } from "../gate";
import { messageOf } from "../http";
import { resultText } from "../result-text";
import type { ResultEvent } from "./adapter";
import type { Context } from "./context";
import { dropPass } from "./pass";

const REPORT_PATIENCE_MS = 15_000;

export async function reportResult(
  event: ResultEvent,
  { credentials: { url }, files }: Context,
): Promise<void> {
  const { id } = event.call;
  const call = files.takeCall(event.call);
  if (!call) {
    // The call never started, so its hook was stopped before it could withdraw the request.
    const token = files.lastToken();
    if (token && id) await new GateClient({ url, token }).withdraw(id);
    return;
  }
  if (id) dropPass(url, id);
  const result = { isError: event.isError, content: call.readsSecret ? "" : resultText(event.output) };
  const gate = new GateClient({ url, token: call.token, retryMs: REPORT_PATIENCE_MS });
  await gate.report(call.callId, call.attempt, result).catch((error: unknown) => {
    throw new Error(
      `The call ran, so do not repeat it, but its result was not recorded. ${messageOf(error)}`,
    );
  });
}
