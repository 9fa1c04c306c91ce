import { spawn } from "node:child_process";
import { addAbortListener, once } from "node:events";
import type { Duplex, Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { Output } from "./output";

const DEFAULT_TIMEOUT_MS = 30_000;
const DEFAULT_MAX_BYTES = 20_000;
const DRAIN_MS = 1_000;

export interface RunOptions {
  signal?: AbortSignal;
  input?: string | Readable;
  /** Takes the standard output, which is then not kept. */
  output?: Writable;
  timeoutMs?: number;
  /** How much to keep of each output stream. */
  maxBytes?: number;
}

export interface Finished {
  /** The exit code, or the name of the signal that ended it. */
  status: number | string;
  killedFor?: "timeout" | "interrupt";
  stdout: Output;
  stderr: Output;
}

export type Command = [program: string, ...args: string[]];
export type Run = (command: Command, options?: RunOptions) => Promise<Finished>;

/** Runs a program to its end, and then kills whatever it left in its process group. */
export async function runProcess(
  [program, ...args]: Command,
  options: RunOptions & {
    cwd?: string;
    env: NodeJS.ProcessEnv;
    /** What the program reads from the descriptors after the standard three. */
    moreInput?: string[];
  },
): Promise<Finished> {
  const {
    cwd,
    env,
    signal,
    input,
    output,
    moreInput = [],
    timeoutMs = DEFAULT_TIMEOUT_MS,
    maxBytes = DEFAULT_MAX_BYTES,
  } = options;
  signal?.throwIfAborted();
  const stdio = Array<"pipe">(3 + moreInput.length).fill("pipe");
  const child = spawn(program, args, { cwd, env, stdio, detached: true });
  await once(child, "spawn");
  moreInput.forEach((text, index) =>
    (child.stdio[3 + index] as Duplex)
      .on("error", () => {})
      .end(text)
      .resume(),
  );

  const stdout = new Output(maxBytes);
  const stderr = new Output(maxBytes);
  const piped =
    output &&
    pipeline(child.stdout, output).catch((error: unknown) => stderr.add(Buffer.from(String(error))));
  if (!output) child.stdout.on("data", (chunk: Buffer) => stdout.add(chunk));
  child.stderr.on("data", (chunk: Buffer) => stderr.add(chunk));
  // A program need not read its input.
  if (typeof input === "object") pipeline(input, child.stdin).catch(() => {});
  else child.stdin.on("error", () => {}).end(input);

  let killedFor: Finished["killedFor"];
  const kill = (cause: Finished["killedFor"]) => {
    killedFor ??= cause;
    killGroup(child.pid!);
  };
  const timer = setTimeout(() => kill("timeout"), timeoutMs);
  const interruption = signal && addAbortListener(signal, () => kill("interrupt"));
  const closed = once(child, "close");
  await once(child, "exit");
  clearTimeout(timer);
  interruption?.[Symbol.dispose]();
  killGroup(child.pid!);

  // With no sandbox, a daemon can leave the group and hold the pipes open for ever.
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();
  await piped;
  return { status: child.exitCode ?? String(child.signalCode), killedFor, stdout, stderr };
}

/** The output of a program that had to succeed; otherwise throws what it complained of. */
export function outputOf({ status, killedFor, stdout, stderr }: Finished): Output {
  if (killedFor)
    throw new Error(killedFor === "timeout" ? "It took too long, and was stopped." : "It was interrupted.");
  if (status !== 0) throw new Error(stderr.text().trim() || `It ended with status ${status}.`);
  return stdout;
}

function killGroup(leader: number): void {
  try {
    process.kill(-leader, "SIGKILL");
  } catch {
    // The group has already ended.
  }
}
