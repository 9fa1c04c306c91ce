import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { gated } from "../../client/frameworks/ai-sdk";
import { atEnd } from "../support";
import { startMessagesApi, toolResults } from "../support/messages-api";
import { attachedUser } from "./support/user";

const CALLS = [1, 2].map((order) => ({ id: `call_${order}`, name: "refund", input: { order } }));
let models;

/** Both models refund two orders at once, and then repeat what they were told. */
beforeAll(async () => {
  const anthropic = await startMessagesApi((request) => {
    const told = toolResults(request).map(({ text }) => text);
    return told.length > 0 ? { text: told.join("\n") } : { toolUses: CALLS };
  });
  const openAi = createServer(async (request, response) => {
    const told = (await json(request)).messages
      .filter(({ role }) => role === "tool")
      .map(({ content }) => content);
    const tool_calls = CALLS.map(({ id, name, input }) => ({
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const message = {
      role: "assistant",
      ...(told.length > 0 ? { content: told.join("\n") } : { tool_calls }),
    };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ id: `chat_${told.length}`, choices: [{ index: 0, message }] }));
  });
  await once(openAi.listen(0, "127.0.0.1"), "listening");
  atEnd(() => Promise.all([anthropic.close(), openAi.close()]));
  models = {
    ...{ ANTHROPIC_BASE_URL: `${anthropic.url}/v1`, ANTHROPIC_API_KEY: "mock" },
    ...{ OPENAI_BASE_URL: `http://127.0.0.1:${openAi.address().port}/v1`, OPENAI_API_KEY: "mock" },
  };
});

test.each([
  ["the OpenAI Agents SDK", "openai-agents.mjs", []],
  ["LangChain on LangGraph", "langchain.mjs", []],
  ["the AI SDK 6", "ai-sdk.mjs", ["ai"]],
  ["the AI SDK 7", "ai-sdk.mjs", ["ai7"]],
])("%s pauses, and another process runs what was approved, once", async (_, script, args) => {
  const user = await attachedUser();
  async function run(...flags) {
    const { code, stdout, stderr } = await user.start(
      process.execPath,
      [join(__dirname, "frameworks", script), ...args, ...flags],
      "",
      models,
    );
    if (code !== 0) throw new Error(stderr);
    return stdout;
  }
  const refunds = join(user.project, "refunds");

  expect(await run()).toBe("paused\n");
  const [first, second] = (await user.hasCards(2)).sort(
    (left, right) => left.input.order - right.input.order,
  );
  const { items } = await user.owner.get("/v1/pending-requests");
  expect(items[0].user_request).toBe("Refund orders 1 and 2.");
  expect(await run("--forge")).toMatch(/^paused|Nothing has run yet/);
  await user.allow(first);
  expect(await run()).toBe("paused\n");
  expect(existsSync(refunds)).toBe(false);

  await user.deny(second, "That order was never paid.");
  const told = await run();
  expect(told).toContain("Refunded 1");
  expect(told).toContain("That order was never paid.");
  expect(await run()).toContain("already ran");
  expect(readFileSync(refunds, "utf8")).toBe("1\n");
});

test("a tool that the gate could not hold, or whose own question it would answer, is refused", () => {
  expect(() => gated(null, { a: {} })).toThrow("a has no execute");
  expect(() => gated(null, { a: { execute() {}, needsApproval: true } })).toThrow("its own needsApproval");
});
