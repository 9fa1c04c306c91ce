#!/usr/bin/env node
const isHook = process.argv[2] === "hook";

// The hook starts for every tool call, so it must not pay for loading the other commands.
async function main(): Promise<void> {
  const { program } = await import("./program");
  await program().parseAsync();
}

main().catch((error: unknown) => {
  process.stderr.write(`countersign: ${error instanceof Error ? error.message : String(error)}\n`);
  // Claude Code blocks a call only when its hook exits with 2.
  process.exit(isHook ? 2 : 1);
});
