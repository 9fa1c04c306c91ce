// A client of `/mcp` is not trusted, and its messages travel on with the server's credential. So nothing passes
// that a lenient server could take for a tool call other than the one that the gate saw.
import type { IncomingHttpHeaders } from "node:http";
import {
  INVALID_PARAMS,
  INVALID_REQUEST,
  type JSONRPCMessage,
  type JSONRPCRequest,
  METHOD_NOT_FOUND,
  PARSE_ERROR,
  parseJSONRPCMessage,
  PROTOCOL_VERSION_META_KEY,
  type RequestId,
} from "@modelcontextprotocol/client";
import { parseJson } from "../../client/http";
import { MAX_BODY_BYTES } from "../limits";

const HEADER_MISMATCH = -32020;
const REQUESTS =
  /^(initialize|ping|server\/discover|tools\/(list|call)|(resources|prompts|completion|logging|subscriptions|tasks|skills)(\/\w+)+)$/;
const NOTIFICATIONS = /^notifications(\/\w+)+$/;
const CALL_PARAMS = ["name", "arguments", "_meta", "task", "requestState", "inputResponses"];

/** A refusal in JSON-RPC's terms. */
export class MessageFault extends Error {
  constructor(
    readonly status: number,
    readonly code: number,
    message: string,
    readonly id: RequestId | null = null,
  ) {
    super(message);
  }
}

export function readMessage(body: unknown, headers: IncomingHttpHeaders): JSONRPCMessage {
  const json = parseJson(typeof body === "string" ? body : "");
  if (json === undefined) throw new MessageFault(400, PARSE_ERROR, "The body is not valid JSON.");
  const message = asMessage(json);
  if (!("method" in message)) return message;
  if ("id" in message) checkRequest(message, headers, String(body).length);
  else if (!NOTIFICATIONS.test(message.method))
    throw new MessageFault(400, INVALID_REQUEST, "Only a notification may have no id.");
  const { method } = message;
  const name = method === "tools/call" ? message.params?.name : undefined;
  const [methodHeader, nameHeader] = [headers["mcp-method"], headers["mcp-name"]];
  const namesOther = name !== undefined && nameHeader !== undefined && decoded(String(nameHeader)) !== name;
  if (namesOther || (methodHeader !== undefined && methodHeader !== method)) {
    const id = "id" in message ? message.id : null;
    throw new MessageFault(400, HEADER_MISMATCH, "Mcp-Method or Mcp-Name does not match the body.", id);
  }
  return message;
}

/** The client's headers that go on to the server. Its key and its cookies are never among them. */
export function forwardedHeaders(
  headers: IncomingHttpHeaders,
  message?: JSONRPCMessage,
): Record<string, string> {
  // Only from 2026-07-28 must a server check `Mcp-Param-*` against the arguments, which are what was approved.
  const forwarded = isStateless(message)
    ? /^mcp-(protocol-version|method|name|param-.+)$/
    : /^mcp-(protocol-version|method|name)$/;
  const entries = Object.entries(headers).filter(([name]) => forwarded.test(name));
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}

function isStateless(message: JSONRPCMessage | undefined): boolean {
  return (
    message !== undefined && "method" in message && PROTOCOL_VERSION_META_KEY in (message.params?._meta ?? {})
  );
}

function asMessage(json: unknown): JSONRPCMessage {
  try {
    return parseJSONRPCMessage(json);
  } catch {
    throw new MessageFault(
      400,
      INVALID_REQUEST,
      "The body must be one JSON-RPC 2.0 message, and not a batch.",
    );
  }
}

function checkRequest(request: JSONRPCRequest, headers: IncomingHttpHeaders, length: number): void {
  const { id, method, params = {} } = request;
  if (!REQUESTS.test(method)) {
    // To a client that has a session, a 404 would say that the session is gone.
    const status = isStateless(request) && !headers["mcp-session-id"] ? 404 : 200;
    throw new MessageFault(status, METHOD_NOT_FOUND, "Countersign passes on no such method.", id);
  }
  if (method === "tools/call" && Object.keys(params).some((key) => !CALL_PARAMS.includes(key)))
    throw new MessageFault(400, INVALID_PARAMS, `A tool call may have only ${CALL_PARAMS.join(", ")}.`, id);
  if (method === "initialize" && length > MAX_BODY_BYTES)
    throw new MessageFault(413, INVALID_REQUEST, `initialize must be at most ${MAX_BODY_BYTES} bytes.`, id);
}

function decoded(header: string): string {
  const base64 = /^=\?base64\?(.*)\?=$/.exec(header)?.[1];
  return base64 === undefined ? header : Buffer.from(base64, "base64").toString();
}
