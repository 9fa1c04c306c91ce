// A Vercel AI SDK agent with its tool behind the gate. It needs the packages ai, @ai-sdk/anthropic and zod.
// After `countersign login`, with ANTHROPIC_API_KEY set: node examples/vercel-ai-sdk.mjs
import { anthropic } from "@ai-sdk/anthropic";
import { generateText, stepCountIs, tool } from "ai";
import { openSession } from "countersign/client";
import { z } from "zod";

const prompt = "Remind me to renew the domain.";
const session = await openSession({ title: "Vercel AI SDK example" });

const tasks = [];
const createTask = session.wrap("create_task", ({ title }) => ({ id: tasks.push(title), title }));

try {
  const { text } = await generateText({
    model: anthropic("claude-sonnet-5"),
    prompt,
    stopWhen: stepCountIs(5),
    tools: {
      create_task: tool({
        description: "Add a task to the user's list.",
        inputSchema: z.object({ title: z.string() }),
        // A refusal is thrown, and the SDK hands its message to the model as the tool's error.
        execute: (input, { toolCallId, abortSignal }) =>
          createTask(input, {
            callId: toolCallId,
            signal: abortSignal,
            userRequest: prompt,
            onWaiting: ({ url }) => console.log(`Waiting for approval at ${url}`),
          }),
      }),
    },
  });
  console.log(text);
} finally {
  await session.end();
}
