// For LangChain's agents, which run on LangGraph. A call that asks interrupts the graph, at a checkpoint.
import { ToolMessage } from "@langchain/core/messages";
import { CountersignError, messageOf } from "../http";
import type { CallStatus, Session } from "../session";

/** What an interrupt of the gate's holds. */
export interface GateInterrupt {
  countersign: CallStatus & { tool: string };
}

// Not LangChain's own types, which it declares apart for `import` and `require`, so that neither fits the other.
interface ToolCallRequest {
  toolCall: { name: string; args: object; id?: string };
  state: { messages: { type: string; text: string }[] };
  runtime: { interrupt?: (value: unknown) => unknown; signal?: AbortSignal };
}

interface Middleware {
  name: string;
  wrapToolCall<Request extends ToolCallRequest, Output>(
    request: Request,
    handler: (request: Request) => Output | Promise<Output>,
  ): Promise<Output>;
}

/** For `createAgent({ middleware })`. List it last, so that it sees each call as the tool will. */
export function gateMiddleware(session: Session): Middleware {
  return {
    name: "Countersign",
    async wrapToolCall(request, handler) {
      const { toolCall, state, runtime } = request;
      const { name: tool, args, id: callId } = toolCall;
      // The node starts again when it is resumed, and only the id leads back to the same request.
      if (!callId) throw new TypeError(`The model's call of ${tool} has no id.`);
      if (!runtime.interrupt) throw new TypeError("This LangGraph gives middleware no way to interrupt.");
      const userRequest = state.messages.findLast(({ type }) => type === "human")?.text;
      const options = { callId, userRequest, signal: runtime.signal };
      // Whatever the graph is resumed with, only the gate's own word ends the wait.
      for (let status; (status = await session.ask(tool, args, options)).state === "pending";)
        runtime.interrupt({ countersign: { ...status, tool } } satisfies GateInterrupt);

      const run = session.wrap(
        tool,
        (approved) => handler({ ...request, toolCall: { ...toolCall, args: approved } }),
        {
          record: (output) => ({
            content: ToolMessage.isInstance(output) ? output.text : JSON.stringify(output),
          }),
        },
      );
      try {
        return await run(args, { ...options, wait: false });
      } catch (error) {
        // Any error that leaves a middleware ends the graph, which suits only these.
        const isControlFlow =
          (error as { is_bubble_up?: boolean } | null)?.is_bubble_up || runtime.signal?.aborted;
        if (isControlFlow || error instanceof CountersignError) throw error;
        return new ToolMessage({
          name: tool,
          tool_call_id: callId,
          status: "error",
          content: messageOf(error),
        }) as Awaited<ReturnType<typeof handler>>;
      }
    },
  };
}

/** The value for `new Command({ resume })`, or undefined while a request still waits. */
export async function answersFor(
  session: Session,
  interrupts: { id?: string; value?: unknown }[],
): Promise<Record<string, true> | undefined> {
  const resume: Record<string, true> = {};
  for (const { id, value } of interrupts) {
    const call = (value as Partial<GateInterrupt> | null | undefined)?.countersign;
    if (!id || !call) continue;
    if ((await session.status(call.callId))?.state === "pending") return undefined;
    resume[id] = true;
  }
  return resume;
}
