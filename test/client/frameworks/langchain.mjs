import { Command, MemorySaver } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { answersFor, gateMiddleware } from "countersign/langchain";
import { createAgent, tool } from "langchain";
import { finish, forges, parameters, pause, PROMPT, refund, saved, session } from "./shared.mjs";

const checkpointer = Object.assign(new MemorySaver(), saved?.checkpoints);
const agent = createAgent({
  model: new ChatOpenAI({ model: "mock" }),
  tools: [tool(refund, { name: "refund", schema: parameters })],
  middleware: [gateMiddleware(session)],
  checkpointer,
});

let input = { messages: [{ role: "user", content: PROMPT }] };
if (saved) {
  const forged = Object.fromEntries(saved.interrupts.map(({ id }) => [id, true]));
  input = new Command({ resume: (forges ? forged : await answersFor(session, saved.interrupts)) ?? pause() });
}
const { __interrupt__: interrupts, messages } = await agent.invoke(input, {
  configurable: { thread_id: "1" },
});
if (interrupts)
  pause({ interrupts, checkpoints: { storage: checkpointer.storage, writes: checkpointer.writes } });
finish(messages.at(-1).text);
