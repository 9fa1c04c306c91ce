import { appendFile, mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { CallResult } from "../../client/gate";
import type { CallTool, Engine, ProposedCall, Reply, Turn } from "./engine";
import { findScript, type Script, totalUsage } from "./script";

const NO_SCRIPT =
  "This session runs the scripted engine, which has no model. It plays the GATE-SPEC script in a message, and this message has none.";

/** Plays the script in a message in a model's place, so that all else can be tried with no key. */
export const scriptedEngine: Engine = {
  tools: [],
  async run(turn, callTool) {
    const script = findScript(turn.message);
    const reply = script ? await play(script, turn, callTool) : { text: NO_SCRIPT };
    await turn.say("final", reply.text);
    return reply;
  },
};

async function play(script: Script, turn: Turn, callTool: CallTool): Promise<Reply> {
  const wait = (ms: number) => (ms > 0 ? sleep(ms, undefined, { signal: turn.signal }) : undefined);

  async function resultOf(call: ProposedCall, delayMs: number): Promise<CallResult> {
    const recorded = turn.recordedCalls.find(({ id }) => id === call.id);
    if (recorded?.result) return recorded.result;
    if (!recorded) await wait(delayMs);
    return callTool(call);
  }

  // Where a real engine keeps its conversation, so that a later turn's probe finds what a model would remember.
  const memory = join(turn.stateFolder, "results.txt");
  await mkdir(turn.stateFolder, { recursive: true });

  let proposed = 0;
  for (const step of script.steps) {
    const calls = step.map(({ tool, input, delayMs }) =>
      resultOf({ id: `toolu_gate_${script.id}_${proposed++}`, tool, input }, delayMs),
    );
    const results = await Promise.all(calls);
    await appendFile(memory, results.map(({ content }) => `${content}\n`).join(""));
  }
  await wait(script.finalDelayMs);
  turn.signal.throwIfAborted();

  const found = script.probe ? await probe(script.probe, turn, memory) : "";
  return { text: script.final + found, ...totalUsage(script) };
}

/** Says whether a model would have been given the text. */
async function probe(base64: string, turn: Turn, memory: string): Promise<string> {
  const sought = Buffer.from(base64, "base64").toString();
  const modelInput = [
    ...turn.earlierTurns.flatMap(({ message, result }) => [message, result ?? ""]),
    turn.message,
    JSON.stringify(turn.tools),
    await readFile(memory, { encoding: "utf8", flag: "a+" }),
  ];
  return modelInput.some((text) => text.includes(sought)) ? " [probe:found]" : " [probe:missing]";
}
