import { Command } from "commander";
import { withTargetOptions } from "./target-options";

/** Only the help: main.ts runs the hook itself, without loading commander. */
export function hookCommand(): Command {
  return withTargetOptions(new Command("hook"))
    .argument("[program]", "the coding agent that sends the event", "claude-code")
    .description("Gate one event of a coding agent's hook, read from standard input. `connect` installs it.");
}
