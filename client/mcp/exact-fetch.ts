import { markNumbers, unmarkNumbers } from "../exact-json";
import { LineBuffer } from "./line-buffer";

/** A `fetch` for the SDK's HTTP transport, whose own parsing would round long numbers. */
export async function exactFetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
  const body = typeof init.body === "string" ? unmarkNumbers(init.body) : init.body;
  const response = await fetch(url, { ...init, body });
  if (response.status !== 200 || !response.body) return response;
  const isStream = response.headers.get("content-type")?.toLowerCase().startsWith("text/event-stream");
  if (!isStream) return new Response(markNumbers(await response.text()), response);
  const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(markDataLines());
  return new Response(events.pipeThrough(new TextEncoderStream()), response);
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
