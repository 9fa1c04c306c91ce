import { addAbortListener } from "node:events";
import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../../client/http";
import type { CallTool, Engine, RecordedCall, Reply, Turn } from "../engine";
import { Conversation } from "./conversation";
import { ClaudeProcess } from "./process";
import { prompt, systemPrompt } from "./prompts";
import { loadSdk, type Query, type ResultMessage } from "./sdk";
import { subagentStart, toolOptions } from "./tool-options";
import { usageSinceLastTurn } from "./usage";

const INTERRUPT_GRACE_MS = 3_000;
const PASSED_ON = /^(PATH|ANTHROPIC_(API_KEY|AUTH_TOKEN|BASE_URL)|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS)$/i;

/** Claude, through the Claude Agent SDK. It needs the network, so it runs outside the sandbox, with no tools of its own. */
export const claudeEngine: Engine = { tools: [subagentStart], run };

async function run(turn: Turn, callTool: CallTool): Promise<Reply> {
  const sdk = await loadSdk();
  const env = environment(turn.stateFolder);
  await mkdir(turn.stateFolder, { recursive: true });
  const calls = await settleRecordedCalls(turn, callTool);
  const hasTranscript = existsSync(join(turn.stateFolder, "projects"));
  const conversation = new Conversation(turn, callTool);
  const abortController = new AbortController();
  const claude = new ClaudeProcess();
  const options = {
    ...(await toolOptions(turn, (call) => conversation.call(call))),
    model: turn.model,
    systemPrompt: systemPrompt(turn),
    // Never the workspace: the SDK runs git, and reads instructions, in the folder where it starts.
    cwd: turn.stateFolder,
    env,
    settingSources: [],
    verbatimPrompts: true,
    forwardSubagentText: true,
    continue: hasTranscript,
    abortController,
    spawnClaudeCodeProcess: claude.spawn,
  };
  turn.signal.throwIfAborted();
  const query = sdk.query({ prompt: prompt(turn, calls, hasTranscript), options });

  const stopped = AbortSignal.any([turn.signal, conversation.broken]);
  const stopping = addAbortListener(stopped, () => {
    // An interrupted SDK still reports what it used; one that is killed does not.
    query.interrupt().catch(() => {});
    setTimeout(() => abortController.abort(), INTERRUPT_GRACE_MS).unref();
  });
  try {
    const result = await readToEnd(query, conversation);
    const usage = await usageSinceLastTurn(turn.stateFolder, Object.values(result.modelUsage));
    return {
      text: result.result ?? "",
      failure: stopped.aborted ? stopped.reason : failureOf(result),
      ...usage,
    };
  } catch (error) {
    throw stopped.aborted ? stopped.reason : new Error(`${messageOf(error)} ${claude.complaint}`.trim());
  } finally {
    stopping[Symbol.dispose]();
  }
}

/** Takes up the calls that an earlier attempt left open, so that their requests stand and their answers count. */
function settleRecordedCalls({ recordedCalls }: Turn, callTool: CallTool): Promise<RecordedCall[]> {
  return Promise.all(
    recordedCalls.map(async (call) => ({ ...call, result: call.result ?? (await callTool(call)) })),
  );
}

async function readToEnd(query: Query, conversation: Conversation): Promise<ResultMessage> {
  let result: ResultMessage | undefined;
  try {
    for await (const message of query) {
      if (message.type === "assistant") conversation.hear(message);
      if (message.type === "result") result = message;
    }
  } catch (error) {
    // The SDK throws after a result that is an error, and the result says more.
    if (!result) throw error;
  }
  await conversation.recorded;
  if (!result) throw new Error("The Claude Agent SDK ended with no result.");
  return result;
}

function failureOf({ is_error, result, errors, subtype }: ResultMessage): Error | undefined {
  return is_error
    ? new Error(`Claude could not finish: ${result || errors?.join(" ") || subtype}`)
    : undefined;
}

function environment(stateFolder: string): NodeJS.ProcessEnv {
  if (!process.env.ANTHROPIC_API_KEY && !process.env.ANTHROPIC_AUTH_TOKEN) {
    throw new Error("The Claude engine needs ANTHROPIC_API_KEY in the worker's environment.");
  }
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name))),
    HOME: stateFolder,
    CLAUDE_CONFIG_DIR: stateFolder,
    CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS: "1",
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
    CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
    CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: "1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    // A call is silent for as long as it waits for a person.
    CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT: "0",
    ENABLE_TOOL_SEARCH: "false",
  };
}
