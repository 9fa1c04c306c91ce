import { randomUUID } from "node:crypto";
import { GateClient } from "../gate";
import { isWaiting, refusalText } from "../gate-answer";
import { isUnauthorized, messageOf } from "../http";
import { configFolder } from "../private-files";
import type { CallEvent, Reply } from "./adapter";
import { type Context, sessionToken } from "./context";
import { translate } from "./dialect";
import { leavePass } from "./pass";

const STOP_HERE = "Stop here: no call runs until the user sends a new message.";

/** Inspects a call where its files are, asks the gate, and waits for the answer. */
export async function gateCall(event: CallEvent, context: Context): Promise<Reply> {
  const { adapter, target, credentials, files, signal } = context;
  const { url } = credentials;
  const { workspace, cwd } = event;
  const until = Date.now() + (adapter.waitSeconds ?? Infinity) * 1000;
  const call = translate(event.call, adapter.dialect);
  const callId = files.takeWaitingId(call) ?? event.call.id ?? randomUUID();

  // The other events have no need of the policy and its shell parser.
  const { inspect, localFiles, parseMcpTool, readsSecret } = await import("../../policy");
  let secret = false;
  const inspectNow = () => {
    const effects = inspect(call, localFiles({ workspace, cwd, privateFolders: [configFolder()] }));
    secret = readsSecret(effects);
    return effects;
  };

  const token = await sessionToken(context, workspace);
  const gate = new GateClient({ url, token });
  const proposal = { ...call, callId, inspect: inspectNow, userRequest: files.prompt() };
  const decision = await gate.ask(proposal, { signal, until }).catch((error: unknown) => {
    throw isUnauthorized(error) ? new Error(`${messageOf(error)} ${STOP_HERE}`) : error;
  });
  if (isWaiting(decision.answer)) files.saveWaitingId(call, callId);
  if (!decision.run) return { decision: "deny", reason: refusalText(decision) };

  const { attempt } = decision;
  if (event.resultNote) {
    await gate.report(callId, attempt, { isError: false, content: event.resultNote }, { signal });
  } else {
    files.saveCall(event.call, { callId, token, attempt, readsSecret: secret });
  }
  if (event.call.id && parseMcpTool(call.tool)) leavePass({ url, toolUseId: event.call.id, ...call }, target);
  // The reason of a call that asked says why it asked, and not why it runs.
  const { requestId, reason } = decision.answer;
  return { decision: "allow", reason: `Countersign: ${requestId ? "Its request was approved." : reason}` };
}
