// MCP over standard input and output. The SDK's transports round long numbers, close for good on a message
// over 10 MiB, and stop only the first of a server's processes.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { deserializeMessage, type JSONRPCMessage, type Transport } from "@modelcontextprotocol/client";
import spawn from "cross-spawn";
import { markNumbers, stringifyExact } from "../exact-json";
import { LineBuffer } from "./line-buffer";

const STOP_GRACE_MS = 900;

export class StreamTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onerror?: (error: Error) => void;
  onclose?: () => void;

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
  ) {}

  async start(): Promise<void> {
    const buffer = new LineBuffer();
    const closed = () => this.onclose?.();
    this.output.on("error", closed);
    this.input.on("end", closed).on("error", closed);
    this.input.setEncoding("utf8").on("data", (chunk: string) => {
      for (const line of buffer.add(chunk)) if (line.trim()) this.receive(line.trim());
    });
  }

  private receive(line: string): void {
    try {
      this.onmessage?.(deserializeMessage(markNumbers(line)));
    } catch (error) {
      this.onerror?.(error as Error);
    }
  }

  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve, reject) => {
      this.output.write(`${stringifyExact(message)}\n`, (error) => (error ? reject(error) : resolve()));
    });
  }

  async close(): Promise<void> {
    this.input.destroy();
  }
}

/** A server that runs in a process group of its own, since `npx` and `sh -c` pass no signal on. */
export class ProcessTransport extends StreamTransport {
  private constructor(private readonly child: ChildProcess) {
    super(child.stdout!, child.stdin!);
  }

  static async spawn(command: string, args: string[], env: NodeJS.ProcessEnv): Promise<ProcessTransport> {
    const detached = process.platform !== "win32";
    const child = spawn(command, args, { env, detached, stdio: ["pipe", "pipe", "inherit"] });
    await once(child, "spawn");
    return new ProcessTransport(child);
  }

  override async close(): Promise<void> {
    const closed = this.child.stdout?.closed ? undefined : once(this.child, "close");
    this.child.stdin?.end();
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      await Promise.race([closed, sleep(STOP_GRACE_MS, undefined, { ref: false })]);
      try {
        process.kill(-this.child.pid!, signal);
      } catch {
        // The group is empty, or the system has no groups.
        this.child.kill(signal);
      }
    }
    await super.close();
  }
}
