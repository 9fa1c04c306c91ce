import { Agent, run, RunState, setOpenAIAPI, setTracingDisabled, tool } from "@openai/agents";
import { applyAnswers, gated } from "countersign/openai-agents";
import { finish, forges, parameters, pause, PROMPT, refund, saved, session } from "./shared.mjs";

setTracingDisabled(true);
setOpenAIAPI("chat_completions");
const options = { name: "refund", description: "Refunds an order.", parameters, execute: refund };
const agent = new Agent({
  name: "Support",
  model: "mock",
  tools: [tool(gated(session, options, { userRequest: PROMPT }))],
});

const state = saved && (await RunState.fromString(agent, saved));
if (forges) state.getInterruptions().forEach((item) => state.approve(item));
else if (state && !(await applyAnswers(session, state))) pause();
const result = await run(agent, state ?? PROMPT);
if (result.interruptions.length > 0) pause(result.state.toString());
finish(result.finalOutput);
