// For the OpenAI Agents SDK. A call that asks interrupts the run, whose state can be saved and resumed anywhere.
import type { RunToolApprovalItem, ToolInputParameters, ToolOptions, UnknownContext } from "@openai/agents";
import { CallRefusedError, type Session } from "../session";
import { refuseOwnApproval } from "./shared";

type Execute = (
  input: object,
  context: unknown,
  details?: { toolCall?: { callId: string }; signal?: AbortSignal },
) => unknown;

/** The part of a `RunState` that answering needs. */
interface InterruptedRun {
  getInterruptions(): RunToolApprovalItem[];
  approve(item: RunToolApprovalItem): void;
  reject(item: RunToolApprovalItem, options: { message: string }): void;
}

/** Puts a tool's options behind the gate: `tool(gated(session, { name, parameters, execute }))`. */
export function gated<Parameters extends ToolInputParameters, Context = UnknownContext>(
  session: Session,
  options: ToolOptions<Parameters, Context> & { name: string },
  { userRequest }: { userRequest?: string } = {},
): ToolOptions<Parameters, Context> {
  const { name } = options;
  refuseOwnApproval(name, options.needsApproval);
  const execute: Execute = async (input, context, details) => {
    const run = session.wrap(name, (approved) => (options.execute as Execute)(approved, context, details));
    try {
      return await run(input, {
        callId: details?.toolCall?.callId,
        signal: details?.signal,
        userRequest,
        wait: false,
      });
    } catch (error) {
      // Thrown, it would reach the model as advice to try again.
      if (error instanceof CallRefusedError) return error.message;
      throw error;
    }
  };
  const needsApproval = async (_context: unknown, input: unknown, callId?: string): Promise<boolean> =>
    (await session.ask(name, input as object, { callId, userRequest })).state === "pending";
  return { ...options, execute, needsApproval } as ToolOptions<Parameters, Context>;
}

/** Enters people's answers in an interrupted run. False, with the run unchanged, while a request still waits. */
export async function applyAnswers(session: Session, state: InterruptedRun): Promise<boolean> {
  const calls = await Promise.all(
    state.getInterruptions().map(async (item) => {
      const status =
        item.rawItem.type === "function_call" ? await session.status(item.rawItem.callId) : undefined;
      return { item, status };
    }),
  );
  if (calls.some(({ status }) => status?.state === "pending")) return false;
  for (const { item, status } of calls) {
    if (status?.state === "denied") state.reject(item, { message: status.reason });
    else if (status) state.approve(item);
  }
  return true;
}
