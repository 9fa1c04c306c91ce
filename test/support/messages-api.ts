import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

interface Block {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: unknown;
  tool_use_id?: string;
  is_error?: boolean;
  content?: string | Block[];
}

export interface MessagesRequest {
  model: string;
  stream?: boolean;
  system?: string | Block[];
  tools?: { name: string }[];
  messages: { role: string; content: string | Block[] }[];
  headers: IncomingHttpHeaders;
}

interface ModelReply {
  text?: string;
  toolUses?: { id?: string; name: string; input: unknown }[];
  usage?: { input_tokens: number; output_tokens: number };
}

/** What the model says, or an error of the API, such as `{ status: 429, error: "rate_limit_error" }`. */
export type Reply = ModelReply | { status: number; error: string; message?: string };

/** A loopback mock of Anthropic's Messages API. Its `url` is a value for `ANTHROPIC_BASE_URL`. */
export async function startMessagesApi(reply: (request: MessagesRequest) => Reply | Promise<Reply>) {
  const requests: MessagesRequest[] = [];
  const server = createServer(async (incoming, response) => {
    if (incoming.method !== "POST" || incoming.url?.split("?")[0] !== "/v1/messages") {
      return sendError(response, 404, "not_found_error");
    }
    const request = { ...((await json(incoming)) as MessagesRequest), headers: incoming.headers };
    requests.push(request);
    const answer = await reply(request);
    if ("status" in answer) return sendError(response, answer.status, answer.error, answer.message);
    const message = toMessage(request.model, answer);
    if (request.stream) stream(response, message);
    else sendJson(response, 200, message);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

export function textOf(content: string | Block[] = ""): string {
  return typeof content === "string" ? content : content.map((block) => block.text ?? "").join("");
}

/** The tool results that the model has been given, oldest first. */
export function toolResults(request: MessagesRequest) {
  return request.messages
    .flatMap(({ content }) => (typeof content === "string" ? [] : content))
    .filter((block) => block.type === "tool_result")
    .map((block) => ({
      id: block.tool_use_id,
      isError: block.is_error ?? false,
      text: textOf(block.content),
    }));
}

function toMessage(model: string, { text, toolUses = [], usage }: ModelReply) {
  const content: Block[] = [
    ...(text === undefined ? [] : [{ type: "text", text }]),
    ...toolUses.map((use) => ({ type: "tool_use", ...use, id: use.id ?? newId("toolu") })),
  ];
  return {
    id: newId("msg"),
    type: "message",
    role: "assistant",
    model,
    content,
    stop_reason: toolUses.length > 0 ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: usage ?? { input_tokens: 10, output_tokens: 5 },
  };
}

function stream(response: ServerResponse, message: ReturnType<typeof toMessage>) {
  const send = (type: string, fields = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  const { content, stop_reason, usage } = message;
  response.writeHead(200, { "content-type": "text/event-stream" });
  send("message_start", {
    message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
  });
  content.forEach((block, index) => {
    const isText = block.type === "text";
    send("content_block_start", {
      index,
      content_block: { ...block, ...(isText ? { text: "" } : { input: {} }) },
    });
    const delta = isText
      ? { type: "text_delta", text: block.text }
      : { type: "input_json_delta", partial_json: JSON.stringify(block.input) };
    send("content_block_delta", { index, delta });
    send("content_block_stop", { index });
  });
  send("message_delta", {
    delta: { stop_reason, stop_sequence: null },
    usage: { output_tokens: usage.output_tokens },
  });
  send("message_stop");
  response.end();
}

function sendError(
  response: ServerResponse,
  status: number,
  type: string,
  message = `The mock answered ${status}.`,
) {
  sendJson(response, status, { type: "error", error: { type, message } });
}

function sendJson(response: ServerResponse, status: number, body: unknown) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function newId(prefix: string) {
  return `${prefix}_${randomUUID().replaceAll("-", "")}`;
}
