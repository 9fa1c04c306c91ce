import { type ChildProcess, spawn } from "node:child_process";
import type { Writable } from "node:stream";

interface SpawnRequest {
  command: string;
  args: string[];
  cwd?: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

/** Runs its arguments, and kills them if descriptor 3 closes before a line has come on it. */
const WATCHDOG = '{ read _ <&3 || kill -9 $$; } >/dev/null 2>&1 & exec "$@" 3<&-';
const KEPT_CHARACTERS = 2000;

/**
 * The SDK's program, tied to the worker's life. Left behind by a killed worker, it would go on calling the
 * model, and writing the transcript from which the next worker resumes.
 */
export class ClaudeProcess {
  /** The end of its standard error, which the SDK does not read from a process that we start. */
  complaint = "";

  readonly spawn = ({ command, args, cwd, env, signal }: SpawnRequest): ChildProcess => {
    const child = spawn("/bin/sh", ["-c", WATCHDOG, "sh", command, ...args], {
      cwd,
      env,
      signal,
      stdio: ["pipe", "pipe", "pipe", "pipe"],
    });
    const lifeline = (child.stdio[3] as Writable).on("error", () => {});
    child.once("exit", () => lifeline.end("\n"));
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.complaint = (this.complaint + text).slice(-KEPT_CHARACTERS);
    });
    return child;
  };
}
