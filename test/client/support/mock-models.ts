// Loopback mocks of OpenAI's and Google's APIs. Each makes the given tool calls one at a time, and then stops.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { startMessagesApi, toolResults } from "../../support/messages-api";

/** `answer` returns the events to stream. `told` is what the model has heard of each call so far. */
async function startModel(answer) {
  const model = { url: "", told: [], requests: [], close: () => server.close().closeAllConnections() };
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    model.requests.push(body);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of answer(body, model)) response.write(`data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  model.url = `http://127.0.0.1:${server.address().port}`;
  return model;
}

export function startOpenAi(calls) {
  return startModel(({ input }, model) => {
    const outputs = input.filter(({ type }) => type?.endsWith("_call_output"));
    model.told = outputs.map(({ output }) => (typeof output === "string" ? output : JSON.stringify(output)));
    const next = calls[outputs.length];
    const call = next && { call_id: `call_${outputs.length}`, name: next.name, namespace: next.namespace };
    const item = !next
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] }
      : typeof next.input === "string"
        ? { type: "custom_tool_call", ...call, input: next.input }
        : { type: "function_call", ...call, arguments: JSON.stringify(next.input) };
    return [
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: `response_${outputs.length}` } },
    ];
  });
}

export function startGemini(calls) {
  return startModel(({ contents }, model) => {
    const responses = contents.flatMap(({ parts }) => parts.flatMap((part) => part.functionResponse ?? []));
    model.told = responses.map(({ response }) => response.output ?? response.error);
    const next = calls[responses.length];
    const part = next ? { functionCall: { name: next.name, args: next.input } } : { text: "done" };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  });
}

export async function startAnthropic(calls) {
  const model = await startMessagesApi((request) => {
    if (!request.tools?.length) return { text: "ok" };
    model.told = toolResults(request).map(({ text }) => text);
    const next = calls[model.told.length];
    return next ? { toolUses: [next] } : { text: "done" };
  });
  return model;
}
