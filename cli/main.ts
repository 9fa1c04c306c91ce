#!/usr/bin/env node
const [commandName, ...args] = process.argv.slice(2);
const isHook = commandName === "hook" && !args.includes("--help") && !args.includes("-h");

async function main(): Promise<void> {
  // The hook starts for every tool call, so it must not pay for loading the other commands.
  if (isHook) {
    process.on("uncaughtException", fail);
    const { loadHook } = await import("../client/hook/precompiled");
    return loadHook().runHook(args);
  }
  const { program } = await import("./program");
  await program().parseAsync();
}

function fail(error: unknown): never {
  process.stderr.write(`countersign: ${error instanceof Error ? error.message : String(error)}\n`);
  // An agent blocks a call only when its hook exits with 2.
  process.exit(isHook ? 2 : 1);
}

main().catch(fail);
