import { randomUUID } from "node:crypto";
import type { Tool as McpTool } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { CallResult } from "../../../client/gate";
import { isBuiltinTool, parseMcpTool } from "../../../policy";
import { defineTool, success, type ToolDefinition } from "../../tools/tool";
import type { CallTool, Turn } from "../engine";
import { systemPrompt } from "./prompts";

const BUILTIN_SERVER = "countersign";
// A request lives a day at most, but a paused session holds a call for longer.
const LONGEST_WAIT_SECONDS = 7 * 24 * 60 * 60;

/** The SDK starts a subagent itself, once this has passed. Its other options would leave the workspace or the model. */
export const subagentStart = defineTool({
  name: "Agent",
  description: "Starts a subagent, whose calls pass the same gate.",
  input: z.strictObject({
    description: z.string(),
    prompt: z.string(),
    subagent_type: z.string().optional(),
    run_in_background: z.boolean().optional(),
  }),
  usesWorkspace: false,
  run: () => success("The subagent may start."),
});

interface HookInput {
  tool_name: string;
  tool_input: Record<string, unknown>;
  tool_use_id: string;
}

/** SDK options that turn its own tools off, but for subagents, and offer the turn's as in-process MCP tools. */
export async function toolOptions(turn: Turn, callTool: CallTool): Promise<object> {
  const servers = [...new Set(turn.tools.map((tool) => addressOf(tool).server))];
  const mcpServers = await Promise.all(
    servers.map(async (name) => {
      const tools = turn.tools.filter((tool) => addressOf(tool).server === name);
      return [
        name,
        {
          type: "sdk",
          name,
          timeout: LONGEST_WAIT_SECONDS * 1000,
          instance: await serverFor(tools, callTool),
        },
      ];
    }),
  );

  async function preToolUse({ tool_name: tool, tool_input: input, tool_use_id: id }: HookInput) {
    // An MCP tool is one of ours, and meets the gate in its handler.
    const result = parseMcpTool(tool) ? success("") : await callTool({ id, tool, input });
    const permissionDecision = result.isError ? "deny" : "allow";
    return {
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision,
        permissionDecisionReason: result.content,
      },
    };
  }

  const builtin = turn.tools.filter(({ name }) => isBuiltinTool(name));
  return {
    tools: [subagentStart.name],
    agents: {
      "general-purpose": {
        description: "Carries out a self-contained task with the same tools.",
        prompt: systemPrompt(turn),
        disallowedTools: [subagentStart.name],
      },
    },
    strictMcpConfig: true,
    mcpServers: Object.fromEntries(mcpServers),
    toolAliases: Object.fromEntries(builtin.map(({ name }) => [name, `mcp__${BUILTIN_SERVER}__${name}`])),
    permissionMode: "default",
    hooks: { PreToolUse: [{ hooks: [preToolUse], timeout: LONGEST_WAIT_SECONDS, onFailure: "block" }] },
    // The hook decides every call, so one that comes this far went round it.
    canUseTool: async () => ({ behavior: "deny", message: "This call did not pass Countersign's gate." }),
  };
}

function addressOf({ name }: ToolDefinition): { server: string; name: string } {
  return parseMcpTool(name) ?? { server: BUILTIN_SERVER, name };
}

async function serverFor(tools: ToolDefinition[], callTool: CallTool): Promise<object> {
  const { Server } = await import("@modelcontextprotocol/server");
  const server = new Server({ name: BUILTIN_SERVER, version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: tools.map(describe) }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    const tool = tools.find((candidate) => addressOf(candidate).name === params.name);
    if (!tool) throw new Error(`There is no tool named ${params.name}.`);
    const id = String(params._meta?.["claudecode/toolUseId"] ?? randomUUID());
    return asMcpResult(await callTool({ id, tool: tool.name, input: params.arguments ?? {} }));
  });
  return server;
}

function describe(tool: ToolDefinition): McpTool {
  return {
    name: addressOf(tool).name,
    description: tool.description,
    inputSchema: tool.inputSchema as McpTool["inputSchema"],
    // To the SDK this hint only means that calls may run together, which lets their requests open together.
    annotations: { readOnlyHint: !tool.usesWorkspace },
  };
}

function asMcpResult({ isError, content }: CallResult) {
  return { isError, content: [{ type: "text" as const, text: content }] };
}
