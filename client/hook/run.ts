import { readSync, write, writeSync } from "node:fs";
import { parseArgs } from "node:util";
import { findAdapter } from "../adapters";
import { checkTarget } from "../attach";
import { isObject, parseJson } from "../http";
import { contextOf } from "./context";
import { handleMessage } from "./life-cycle";

export async function runConfine(args: string[]): Promise<void> {
  await (await import("../walls/confine")).runConfine(args);
}

const ORPHAN_CHECK_MS = 500;
const CHUNK_BYTES = 64 * 1024;

/** Runs `countersign hook`. It throws on any failure, and the caller must then exit with 2. */
export async function runHook(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const options = { agent: text, profile: text, session: text, yes: text };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const { session, yes, ...target } = values;
  checkTarget(target);
  const adapter = findAdapter(positionals.join(" ") || undefined);
  if (session && yes) {
    const context = contextOf({ adapter, target, signal: whenAbandoned() }, session);
    return (await import("./terminal")).startOnYes(yes, context);
  }
  const message = parseJson(await readStandardInput());
  if (!isObject(message))
    throw new Error(`Expected a ${adapter.title} hook event, as JSON, on standard input.`);
  const output = await handleMessage(message, { adapter, target, signal: whenAbandoned() });
  if (output) await writeStandardOutput(`${JSON.stringify(output)}\n`);
}

async function writeStandardOutput(text: string): Promise<void> {
  let rest = Buffer.from(text);
  try {
    while (rest.length > 0) rest = rest.subarray(writeSync(1, rest));
  } catch {
    await new Promise((resolve, reject) =>
      process.stdout.write(rest, (error) => (error ? reject(error) : resolve(null))),
    );
  }
}

/** Setting up `process.stdin` takes milliseconds, so it is left for an input that cannot be read by blocking. */
async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  try {
    for (let size = -1; size !== 0;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      size = readSync(0, chunk);
      chunks.push(chunk.subarray(0, size));
    }
  } catch {
    for await (const chunk of process.stdin) chunks.push(chunk as Buffer);
  }
  return Buffer.concat(chunks).toString();
}

/** Aborts when the agent stops the hook, as it does on an interrupt, or dies without doing so. */
function whenAbandoned(): AbortSignal {
  const controller = new AbortController();
  const abort = (cause?: string) =>
    controller.abort(new Error("Interrupted. The call was withdrawn.", { cause }));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, abort);
  // The parent is a shell, which outlives the agent. But an empty write fails once the reader is gone.
  setInterval(() => write(1, "", (error) => error?.code === "EPIPE" && abort()), ORPHAN_CHECK_MS).unref();
  return controller.signal;
}
