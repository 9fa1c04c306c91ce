import { Command } from "commander";

/** Only the help: main.ts runs the command itself, without loading commander. */
export function confineCommand(): Command {
  return new Command("confine")
    .description("Run a command inside the walls of a confined session, with no server.")
    .usage("[--workspace <dir>] -- <command…>")
    .argument("<command...>", "the program and its arguments")
    .option("--workspace <dir>", "the folder that it may change", ".");
}
