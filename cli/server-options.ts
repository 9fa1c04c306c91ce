import { Command, Option } from "commander";
import type { Logger } from "pino";
import type { Settings } from "../settings";

export interface ServerOptions {
  port?: string;
  host?: string;
  data?: string;
  publicUrl?: string;
}

export function dataOption(): Option {
  return new Option("--data <dir>", "the data folder (COUNTERSIGN_DATA; default: .countersign)");
}

export function publicUrlOption(): Option {
  return new Option(
    "--public-url <url>",
    "where people reach the server, for links and cookies (PUBLIC_URL)",
  );
}

export function listeningCommand(name: string): Command {
  return new Command(name)
    .option("--port <n>", "the port, or 0 for a free one (PORT; default: 4000)")
    .option("--host <address>", "the address to listen on (HOST; default: 127.0.0.1)");
}

/** Flags win over the environment. */
export async function settingsFrom({ port, host, data, publicUrl }: ServerOptions): Promise<Settings> {
  const { readSettings } = await import("../settings");
  return readSettings(process.env, { PORT: port, HOST: host, COUNTERSIGN_DATA: data, PUBLIC_URL: publicUrl });
}

/** JSON lines on standard error, which leaves standard output to what a person or script reads. */
export async function createLog(level: string): Promise<Logger> {
  const { pino, stdSerializers } = await import("pino");
  const { isOutage } = await import("../store/failures");
  // A database error also carries its statement's parameters and the failing row, which may be private.
  const err = (error: Error): object => {
    const { type, message, code, stack } = stdSerializers.err(error);
    // An outage is no bug, and its stack says nothing.
    return isOutage(error) ? { message, code } : { type, message, code, stack };
  };
  return pino({ level, serializers: { err } }, process.stderr);
}
