// For the Vercel AI SDK, 6 and 7. A call that asks ends the step with an approval request in the messages.
import type { Session } from "../session";
import { refuseOwnApproval } from "./shared";

interface Part {
  type: string;
  text?: string;
  approvalId?: string;
  toolCallId?: string;
}

interface Message {
  role: string;
  content: string | Part[];
}

interface Execution {
  toolCallId: string;
  messages: Message[];
  abortSignal?: AbortSignal;
}

interface Tool {
  execute?: (input: object, execution: Execution) => unknown;
  needsApproval?: unknown;
}

const partsOf = ({ content }: Message): Part[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

function userRequestIn(messages: Message[]): string | undefined {
  const last = messages.findLast(({ role }) => role === "user");
  return (
    last &&
    partsOf(last)
      .flatMap(({ text }) => text ?? [])
      .join("\n")
  );
}

/** A tool that streams does its work only as it is read, which must be before its result is recorded. */
async function finalOutput(output: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (const preliminary of output as AsyncIterable<unknown>) last = preliminary;
  return last;
}

function gatedTool(session: Session, name: string, tool: Tool): Tool {
  const { execute } = tool;
  if (!execute) throw new TypeError(`${name} has no execute, so it runs elsewhere and cannot be gated here.`);
  refuseOwnApproval(name, tool.needsApproval);
  return {
    ...tool,
    // True for any call that has had a request: the SDK asks again as it resumes, and drops the call on false.
    async needsApproval(input: object, { toolCallId: callId, messages }: Execution): Promise<boolean> {
      return (
        (await session.ask(name, input, { callId, userRequest: userRequestIn(messages) })).url !== undefined
      );
    },
    // A client can forge an approval in the messages, so only the gate's own word runs the tool.
    execute(input, execution) {
      const { toolCallId: callId, abortSignal: signal, messages } = execution;
      const run = session.wrap(name, (approved) => finalOutput(execute.call(tool, approved, execution)));
      return run(input, { callId, signal, userRequest: userRequestIn(messages), wait: false });
    },
  };
}

/** Puts each of these tools behind the gate, under its key. */
export function gated<Tools extends Record<string, object>>(session: Session, tools: Tools): Tools {
  const entries = Object.entries(tools).map(([name, tool]) => [name, gatedTool(session, name, tool)]);
  return Object.fromEntries(entries) as Tools;
}

/** Adds people's answers to the messages. False, with the messages unchanged, while a request still waits. */
export async function applyAnswers(session: Session, messages: Message[]): Promise<boolean> {
  const parts = messages.flatMap(partsOf);
  const answered = new Set(
    parts.filter(({ type }) => type === "tool-approval-response").map((part) => part.approvalId),
  );
  const open = parts.filter(
    ({ type, approvalId }) => type === "tool-approval-request" && !answered.has(approvalId),
  );
  const statuses = await Promise.all(open.map(({ toolCallId = "" }) => session.status(toolCallId)));
  if (statuses.some((status) => status?.state === "pending")) return false;
  const content = open.flatMap(({ approvalId }, place) => {
    const status = statuses[place];
    const answer =
      status?.state === "denied" ? { approved: false, reason: status.reason } : { approved: true };
    return status ? { type: "tool-approval-response", approvalId, ...answer } : [];
  });
  if (content.length > 0) messages.push({ role: "tool", content });
  return true;
}
