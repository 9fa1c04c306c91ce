import { z } from "zod";
import type { CallResult, GateAnswer, GateClient } from "../../client/gate";
import { messageOf } from "../../client/http";
import type { Effects } from "../../policy";
import type { Claim } from "../claim";
import type { Host } from "../host";
import { describeIssues } from "../issues";
import type { Lease } from "../lease";
import { cutText } from "../sandbox/output";
import type { Workspace } from "../workspace/workspace";

const MAX_RESULT_BYTES = 48_000;

/** For a call to another service that ended with no answer. */
export const MAY_HAVE_RUN = "The call may have taken effect; check before you retry.";

/** What a model is told of a tool. */
export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: object;
  /** Calls that use the workspace run one at a time. */
  usesWorkspace: boolean;
}

export interface ToolContext {
  workspace: Workspace;
  /** What the gate was told that the call does. */
  effects: Effects;
  /** What the gate said when it started the call. */
  answer: GateAnswer;
  signal: AbortSignal;
}

export interface Tool extends ToolDefinition {
  /** The gate judges it on the workspace's latest commit. */
  needsCheckpoint?: true;
  /** Runs a call that the gate has started. What it throws becomes an error result. */
  run(input: Record<string, unknown>, context: ToolContext): Promise<CallResult>;
}

export interface Toolbox {
  all: Tool[];
  /** Those that the model is told of. The gate, and not this list, decides what runs. */
  offered: Tool[];
}

export interface TurnContext {
  claim: Claim;
  host: Host;
  gate: GateClient;
  lease: Lease;
  workspace: Workspace;
}

/** Finds one kind of tools for a turn. */
export type ToolFamily = (turn: TurnContext) => Toolbox | Promise<Toolbox>;

export function joinToolboxes(boxes: Toolbox[]): Toolbox {
  return { all: boxes.flatMap(({ all }) => all), offered: boxes.flatMap(({ offered }) => offered) };
}

export function success(content: string): CallResult {
  return { isError: false, content };
}

export function failure(content: string): CallResult {
  return { isError: true, content };
}

/** What a tool's work comes to, even if it throws, cut to a size that a model can take. */
export async function resultOf(work: Promise<CallResult>): Promise<CallResult> {
  const result = await work.catch((error: unknown) => failure(messageOf(error)));
  return { ...result, content: cutText(result.content, MAX_RESULT_BYTES) };
}

/** Makes a tool whose one schema both describes its input to the model and checks it. */
export function defineTool<Input>(tool: {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  usesWorkspace: boolean;
  run(input: Input, context: ToolContext): Promise<CallResult> | CallResult;
}): Tool {
  const { name, description, usesWorkspace } = tool;
  return {
    name,
    description,
    usesWorkspace,
    inputSchema: z.toJSONSchema(tool.input, { io: "input" }),
    async run(input, context) {
      const parsed = tool.input.safeParse(input);
      if (!parsed.success)
        return failure(`The input of ${name} is not valid: ${describeIssues(parsed.error)}`);
      return tool.run(parsed.data, context);
    },
  };
}
