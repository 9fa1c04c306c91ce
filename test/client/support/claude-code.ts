import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { atEnd } from "../../support";
import { startMessagesApi, textOf, toolResults } from "../../support/messages-api";

/**
 * The real Claude Code, and an environment that points it at a mock model. `scripts` maps a prompt to the tool calls
 * that the model makes for it, one at a time; the first is the user's prompt, and the others are subagents'.
 */
export async function claudeCodeWith(machine, scripts) {
  const results = {};
  const api = await startMessagesApi((request) => {
    const opening = textOf(request.messages[0].content);
    const prompt = Object.keys(scripts).find((prompt) => opening.includes(prompt));
    if (!prompt || !request.tools?.length) return { text: "ok" };
    const given = toolResults(request);
    for (const result of given) results[result.id] = result;
    const next = scripts[prompt][given.length];
    return next ? { toolUses: [next] } : { text: "All done" };
  });
  atEnd(() => api.close());

  const sdk = "@anthropic-ai/claude-agent-sdk";
  const program = require.resolve(`${sdk}-${process.platform}-${process.arch}/claude`, {
    paths: [dirname(require.resolve(sdk))],
  });
  const env = {
    ...machine.env,
    ANTHROPIC_BASE_URL: api.url,
    ANTHROPIC_AUTH_TOKEN: "mock",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
    CLAUDE_CODE_ENABLE_TODO_TOOLS: "1",
  };
  /** All that the model was last sent, as JSON. */
  const transcript = () => JSON.stringify(api.requests.findLast(({ tools }) => tools?.length).messages);
  return { program, env, results, transcript };
}

export const bash = (id, command, more = {}) => ({ id, name: "Bash", input: { command, ...more } });

/** Starts it in a machine's project with no terminal, as `-p` does. */
export async function startClaudeCode(machine, scripts, flags = []) {
  const { program, env, results, transcript } = await claudeCodeWith(machine, scripts);
  const streaming = ["--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json"];
  const child = spawn(program, [...streaming, "--permission-mode=default", ...flags], {
    cwd: machine.project,
    stdio: ["pipe", "pipe", "ignore"],
    env,
  });
  atEnd(() => child.kill());
  const exited = once(child, "exit");
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  const turnEnded = new Promise((resolve) => {
    createInterface(child.stdout)
      .on("line", (line) => JSON.parse(line).type === "result" && resolve())
      .on("close", resolve);
  });
  send({ type: "user", message: { role: "user", content: Object.keys(scripts)[0] } });

  return {
    interrupt: () => send({ type: "control_request", request_id: "1", request: { subtype: "interrupt" } }),
    transcript,
    kill: () => child.kill("SIGKILL"),
    /** Lets the turn end, quits, and returns what the model was told of each call, by its id. */
    async finish() {
      await turnEnded;
      child.stdin.end();
      await exited;
      return results;
    },
  };
}
