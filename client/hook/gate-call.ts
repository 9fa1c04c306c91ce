import { randomUUID } from "node:crypto";
import { parseMcpTool } from "../../policy";
import type { GateAnswer } from "../gate";
import { isWaiting, refusalText } from "../gate-answer";
import { messageOf } from "../http";
import { nameFor } from "../private-files";
import type { CallEvent, Reply } from "./adapter";
import { type Context, sessionOf } from "./context";
import { translate } from "./dialect";
import { GatedCall } from "./gated-call";
import { leavePass } from "./pass";

/** Decides what the agent does with a call: run it, drop it, or ask the person at its terminal. */
export async function gateCall(event: CallEvent, context: Context): Promise<Reply> {
  const { adapter, target, credentials, files, signal } = context;
  const until = Date.now() + (adapter.waitSeconds ?? Infinity) * 1000;
  const call = translate(event.call, adapter.dialect);
  const digest = nameFor(call, event.cwd);
  if (event.partOf && files.findCall({ ...call, id: event.partOf })?.digest === digest) return {};
  const callId = files.takeWaitingId(call) ?? event.call.id ?? randomUUID();
  const attempt = randomUUID();
  const session = await sessionOf(context, event.workspace);
  const gated = new GatedCall(context, event, session, { callId, attempt });

  const meanwhile = () => gated.getReady();
  let decision = await gated.ask({ signal, meanwhile, until: event.asksInTerminal ? 0 : until });
  const { askInTerminal } = decision.answer;
  if (event.asksInTerminal && isWaiting(decision.answer) && !askInTerminal)
    decision = await gated.ask({ signal, until });
  const { answer } = decision;
  if (!decision.run && !askInTerminal) {
    if (isWaiting(answer)) files.saveWaitingId(call, callId);
    return { decision: "deny", reason: refusalText(decision) };
  }

  let prepared: ReturnType<GatedCall["prepare"]>;
  try {
    prepared = gated.prepare(answer);
  } catch (error) {
    const reason = `Not run: its walls could not be put up. ${messageOf(error)} \`countersign doctor\` checks them.`;
    if (askInTerminal) await gated.gate.withdraw(callId);
    else await gated.gate.report(callId, attempt, { isError: true, content: reason });
    return { decision: "deny", reason };
  }
  const { started, reply } = prepared;
  const asRun = { ...event.call, input: reply.input ?? event.call.input };
  const isApproved = decision.run && answer.requestId !== undefined;
  if (event.resultNote)
    await gated.gate.report(callId, attempt, { isError: false, content: event.resultNote }, { signal });
  else files.saveCall(asRun, { ...started, digest, isApproved });
  const dialogs = askInTerminal ? [asRun] : isApproved ? event.laterDialogs : [];
  for (const dialog of dialogs ?? []) files.expectDialog(dialog, asRun);
  // The proxy has no prompt of its own, so it does not watch.
  if (event.call.id && parseMcpTool(call.tool) && !(session.watches && answer.leaveToAgent)) {
    leavePass({ url: credentials.url, toolUseId: event.call.id, ...call }, target);
  }
  return { ...reply, ...verdictOf(answer), isApproved, isConfined: started.launcher?.confines };
}

function verdictOf({ askInTerminal, leaveToAgent, requestId, reason, url }: GateAnswer): Reply {
  if (askInTerminal) return { decision: "ask", reason: `Countersign: ${reason} Answer here, or at ${url}` };
  if (leaveToAgent) return {};
  // The reason of a call that asked says why it asked, and not why it runs.
  return { decision: "allow", reason: `Countersign: ${requestId ? "Its request was approved." : reason}` };
}
