import { Command } from "commander";
import { withTargetOptions } from "./target-options";

/** Only the help: main.ts runs the hook itself, without loading commander. */
export function hookCommand(): Command {
  return withTargetOptions(new Command("hook")).description(
    "Gate one Claude Code hook event, read from standard input. `connect claude-code` installs it.",
  );
}
