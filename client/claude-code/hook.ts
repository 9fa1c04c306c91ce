import { write } from "node:fs";
import { parseArgs } from "node:util";
import { checkTarget } from "../attach";
import { isObject, parseJson } from "../http";
import { handleEvent } from "./events";

const ORPHAN_CHECK_MS = 500;

/** Runs `countersign hook`. It throws on any failure, and the caller must then exit with 2. */
export async function runHook(args: string[]): Promise<void> {
  const options = { agent: { type: "string" }, profile: { type: "string" } } as const;
  const target = parseArgs({ args, options }).values;
  checkTarget(target);
  const event = parseJson(await readStandardInput());
  if (!isObject(event)) throw new Error("Expected a Claude Code hook event, as JSON, on standard input.");
  const output = await handleEvent(event, target, whenAbandoned());
  if (output) process.stdout.write(`${JSON.stringify(output)}\n`);
}

async function readStandardInput(): Promise<string> {
  let text = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) text += chunk;
  return text;
}

/** Aborts when Claude Code stops the hook, as it does on an interrupt, or dies without doing so. */
function whenAbandoned(): AbortSignal {
  const controller = new AbortController();
  const abort = () => controller.abort(new Error("Interrupted. The call was withdrawn."));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, abort);
  // The parent is a shell, which outlives Claude Code. But an empty write fails once the reader is gone.
  setInterval(() => write(1, "", (error) => error?.code === "EPIPE" && abort()), ORPHAN_CHECK_MS).unref();
  return controller.signal;
}
