import { Option, type Command } from "commander";

/** Adds the choice of whose rules an attached session follows. */
export function withTargetOptions(command: Command, byDefault = "attached"): Command {
  return command
    .addOption(new Option("--agent <slug>", "follow this agent's active release").conflicts("profile"))
    .option("--profile <id>", `follow this profile (with neither option: ${byDefault})`);
}
