import { markNumbers, unmarkNumbers } from "../exact-json";
import { LineBuffer } from "./line-buffer";
import { UpstreamRefusal } from "./upstream";

const MIB = 1024 * 1024;
const NEVER_CONNECTED = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];

export class AnswerTooLarge extends Error {}

/** A `fetch` for the SDK's HTTP transport, whose own parsing would round long numbers. */
export async function upstreamFetch(
  url: string | URL,
  init: RequestInit = {},
  maxBytes: number = Infinity,
): Promise<Response> {
  const sent = typeof init.body === "string" ? unmarkNumbers(init.body) : init.body;
  const response = await fetch(url, { ...init, body: sent }).catch((error: Error) => {
    const code = (error.cause as NodeJS.ErrnoException | undefined)?.code;
    if (code && NEVER_CONNECTED.includes(code))
      throw new UpstreamRefusal(`The MCP server cannot be reached (${code}).`);
    throw code ? new Error(`the connection failed (${code}).`) : error;
  });
  if (response.status === 401) {
    await response.body?.cancel();
    throw new UpstreamRefusal(whyUnauthorized(new Headers(init.headers), response.headers), 401);
  }
  if (!response.body) return response;
  const body = response.body.pipeThrough(limitTo(maxBytes));
  const isStream = response.headers.get("content-type")?.toLowerCase().startsWith("text/event-stream");
  if (!isStream) return new Response(markNumbers(await new Response(body).text()), response);
  const events = body.pipeThrough(new TextDecoderStream()).pipeThrough(markDataLines());
  return new Response(events.pipeThrough(new TextEncoderStream()), response);
}

function whyUnauthorized(sent: Headers, received: Headers): string {
  const gaveToken = sent.has("authorization");
  if (/resource_metadata/i.test(received.get("www-authenticate") ?? "")) {
    const fix = gaveToken
      ? "It refused the token that it was given."
      : "Give it a fixed token, if it takes one.";
    return `The MCP server demands OAuth, which Countersign does not support. ${fix}`;
  }
  const cause = gaveToken ? "refused its token" : "wants a token, and was given none";
  return `The MCP server ${cause}. If it demands OAuth, Countersign does not support that.`;
}

function limitTo(maxBytes: number): TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>> {
  let bytes = 0;
  return new TransformStream({
    transform(chunk, output) {
      bytes += chunk.length;
      if (bytes > maxBytes)
        throw new AnswerTooLarge(`its answer is larger than Countersign's limit of ${maxBytes / MIB} MiB.`);
      output.enqueue(chunk);
    },
  });
}

/** No JSON string spans two lines, so each line can be marked alone. */
function markDataLines(): TransformStream<string, string> {
  const buffer = new LineBuffer();
  return new TransformStream({
    transform(chunk, output) {
      for (const line of buffer.add(chunk))
        output.enqueue(`${line.startsWith("data:") ? markNumbers(line) : line}\n`);
    },
  });
}
