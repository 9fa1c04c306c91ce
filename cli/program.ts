import { Command } from "commander";
import { version } from "../schema/package";

const commands: (() => Command)[] = [];

export function program(): Command {
  const root = new Command("countersign")
    .description("An approval gate for AI agents' tool calls.")
    .version(version)
    .enablePositionalOptions();
  for (const command of commands) root.addCommand(command());
  return root;
}
