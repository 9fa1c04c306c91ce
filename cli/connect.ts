import { join } from "node:path";
import { Command } from "commander";
import type { Target } from "../client/attach";
import { withTargetOptions } from "./target-options";

export function connectCommand(): Command {
  const claudeCode = withTargetOptions(new Command("claude-code"))
    .description("Add Countersign's hooks to .claude/settings.local.json in this folder.")
    .option("--user", "use your own settings instead, which hold in every project")
    .option("--undo", "remove the hooks")
    .action(connectClaudeCode);
  return new Command("connect")
    .description("Put an agent that you already use behind the gate.")
    .addCommand(claudeCode);
}

async function connectClaudeCode(options: Target & { user?: boolean; undo?: boolean }): Promise<void> {
  const { checkTarget, describeTarget } = await import("../client/attach");
  const { addHooks, hooksAreDisabled, removeHooks, settingsPath } =
    await import("../client/adapters/claude-code/settings");
  const { findCredentials } = await import("../client/credentials");
  const path = settingsPath(options.user ? "user" : "project");
  if (options.undo) {
    console.log(
      removeHooks(path) ? `Removed the hooks from ${path}.` : `${path} has no hooks of Countersign's.`,
    );
    return;
  }

  checkTarget(options);
  const { agent, profile } = options;
  const flags = agent ? ["--agent", agent] : profile ? ["--profile", profile] : [];
  const changed = addHooks(path, [process.execPath, join(__dirname, "main.js"), "hook", ...flags]);
  console.log(changed ? `Added the hooks to ${path}.` : `The hooks are already in ${path}.`);
  console.log(
    `From its next start, Claude Code follows ${describeTarget(options)}. To take that back, add --undo.`,
  );

  if (hooksAreDisabled(path))
    console.error("Warning: that file sets disableAllHooks, so nothing is gated yet.");
  try {
    findCredentials();
  } catch (error) {
    console.error(`Warning: every call will be refused. ${(error as Error).message}`);
  }
}
