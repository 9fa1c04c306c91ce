#!/usr/bin/env node
const [commandName, ...args] = process.argv.slice(2);
const ownArgs = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
const wantsHelp = ownArgs.includes("--help") || ownArgs.includes("-h");
const isHook = commandName === "hook" && !wantsHelp;

async function main(): Promise<void> {
  // These start for every tool call, so they must not pay for loading the other commands.
  if (isHook || (commandName === "confine" && !wantsHelp)) {
    process.on("uncaughtException", fail);
    const { loadHook } = await import("../client/hook/precompiled");
    return isHook ? loadHook().runHook(args) : loadHook().runConfine(args);
  }
  (await import("./node-version")).assertSupportedNode(process.versions.node);
  const { program } = await import("./program");
  await program().parseAsync();
}

function fail(error: unknown): never {
  process.stderr.write(`countersign: ${error instanceof Error ? error.message : String(error)}\n`);
  // An agent blocks a call only when its hook exits with 2.
  process.exit(isHook ? 2 : 1);
}

main().catch(fail);
