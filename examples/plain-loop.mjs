// An agent loop with its tools behind the gate. After `countersign login`: node examples/plain-loop.mjs
import { CallRefusedError, CountersignError, openSession } from "countersign/client";

const session = await openSession({ title: "Plain loop example" });

const tasks = [];
const tools = {
  create_task: session.wrap("create_task", ({ title }) => ({ id: tasks.push(title), title })),
};

/** Stands in for your model, so that the example needs no API key: one tool call, then a closing text. */
function askModel(messages) {
  const last = messages.at(-1);
  if (last.role === "tool") return { text: `The tool said: ${last.content}`, toolCalls: [] };
  return { toolCalls: [{ id: "call_1", name: "create_task", input: { title: "Renew the domain" } }] };
}

async function runTool({ id, name, input }) {
  try {
    const onWaiting = ({ url }) => console.log(`Waiting for approval at ${url}`);
    return JSON.stringify(await tools[name](input, { callId: id, onWaiting }));
  } catch (error) {
    // The tool did not run. Tell the model why, so that it can change course.
    if (error instanceof CallRefusedError || error instanceof CountersignError) return error.message;
    throw error;
  }
}

try {
  const messages = [{ role: "user", content: "Remind me to renew the domain." }];
  let reply = askModel(messages);
  while (reply.toolCalls.length > 0) {
    messages.push({ role: "assistant", ...reply });
    for (const call of reply.toolCalls) messages.push({ role: "tool", content: await runTool(call) });
    reply = askModel(messages);
  }
  console.log(reply.text);
} finally {
  await session.end();
}
