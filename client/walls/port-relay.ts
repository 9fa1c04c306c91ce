// Carries a profile's ports through the walls, over Unix sockets. It runs once on each side, around the next command:
//   node port-relay.js outside|inside FOLDER PORT,PORT COMMAND…
// Inside the walls there is only this file, so it imports none of ours.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fstatSync, mkdirSync, rmSync } from "node:fs";
import { connect, createServer, type NetConnectOpts, type Server } from "node:net";
import { constants } from "node:os";
import { pipeline } from "node:stream";

/** The descriptor on which the shell prefix learns where the command's `cd` led. */
const FOLDER_DESCRIPTOR = 9;

function relayTo(address: NetConnectOpts): Server {
  return createServer({ allowHalfOpen: true }, (socket) => {
    pipeline(socket, connect({ ...address, allowHalfOpen: true }), socket, () => socket.destroy());
  });
}

function inheritedDescriptors(): ("inherit" | "ignore")[] {
  const stdio = Array.from({ length: FOLDER_DESCRIPTOR }, (_, descriptor) =>
    descriptor < 3 ? "inherit" : "ignore",
  );
  try {
    return fstatSync(FOLDER_DESCRIPTOR).isFile() ? [...stdio, "inherit"] : stdio;
  } catch {
    return stdio;
  }
}

async function main([side, folder = "", ports = "", program = "", ...args]: string[]): Promise<void> {
  const [stdio, cwd] = [inheritedDescriptors(), process.cwd()];
  if (side === "outside") mkdirSync(folder, { recursive: true, mode: 0o700 });
  // A socket's path can have only about a hundred bytes.
  process.chdir(folder);
  for (const port of ports.split(",")) {
    const server =
      side === "outside"
        ? relayTo({ host: "localhost", port: Number(port) }).listen({ path: `./${port}` })
        : relayTo({ path: `./${port}` }).listen(Number(port), "127.0.0.1");
    await once(server, "listening");
  }
  const [code, signal] = (await once(spawn(program, args, { cwd, stdio }), "exit")) as [
    number | null,
    NodeJS.Signals,
  ];
  if (side === "outside") rmSync(folder, { recursive: true, force: true });
  process.exit(code ?? 128 + constants.signals[signal]);
}

void main(process.argv.slice(2));
