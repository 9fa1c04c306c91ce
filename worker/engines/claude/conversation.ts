import type { CallResult } from "../../../client/gate";
import { isBuiltinTool } from "../../../policy";
import { failure } from "../../tools/tool";
import type { CallTool, ProposedCall, Turn } from "../engine";
import type { AssistantMessage } from "./sdk";

/** Ties the SDK's stream of messages to its tool calls, which arrive by another way. */
export class Conversation {
  private readonly breakdown = new AbortController();
  /** The turn cannot go on. The SDK would hand a thrown error to the model and continue. */
  readonly broken = this.breakdown.signal;
  private readonly parents = new Map<string, string | undefined>();
  /** Settles when all that the model has said so far is on record. */
  recorded: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly turn: Turn,
    private readonly callTool: CallTool,
  ) {}

  hear({ uuid, message, parent_tool_use_id, error }: AssistantMessage): void {
    const parentId = parent_tool_use_id ?? undefined;
    for (const [position, block] of message.content.entries()) {
      if (block.type === "text" && !error)
        this.record(() => this.turn.say(`${uuid}:${position}`, block.text, parentId));
      if (block.type !== "tool_use") continue;
      const { id, name: tool, input } = block;
      this.parents.set(id, parentId);
      // The SDK itself refuses a tool that was not offered. The gate is told, so that the refusal has a record.
      const isBlocked = isBuiltinTool(tool) && !this.turn.tools.some(({ name }) => name === tool);
      if (isBlocked) this.record(() => this.callTool({ id, tool, input, parentId }));
    }
  }

  async call(call: ProposedCall): Promise<CallResult> {
    try {
      await this.recorded;
      this.broken.throwIfAborted();
      return await this.callTool({ ...call, parentId: this.parents.get(call.id) });
    } catch (error) {
      this.breakdown.abort(error);
      return failure("The turn has stopped.");
    }
  }

  private record(write: () => Promise<unknown>): void {
    this.recorded = this.recorded.then(write).catch((error: unknown) => this.breakdown.abort(error));
  }
}
