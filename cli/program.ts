import { Command } from "commander";
import { version } from "../schema/package";
import { checkCommand } from "./check";
import { connectCommand } from "./connect";
import { gatewayCommand } from "./gateway";
import { hookCommand } from "./hook";
import { loginCommand } from "./login";
import { mcpCommand } from "./mcp";
import { serveCommand } from "./serve";
import { subgraphCommand } from "./subgraph";
import { workerCommand } from "./worker";

const commands: (() => Command)[] = [
  serveCommand,
  checkCommand,
  loginCommand,
  connectCommand,
  hookCommand,
  mcpCommand,
  workerCommand,
  gatewayCommand,
  subgraphCommand,
];

export function program(): Command {
  const root = new Command("countersign")
    .description("An approval gate for AI agents' tool calls.")
    .version(version)
    .enablePositionalOptions();
  for (const command of commands) root.addCommand(command());
  return root;
}
