import { Command } from "commander";
import { version } from "../schema/package";
import { allowPasswordsCommand } from "./allow-passwords";
import { auditCommand } from "./audit";
import { checkCommand } from "./check";
import { confineCommand } from "./confine";
import { connectCommand } from "./connect";
import { demoCommand } from "./demo";
import { doctorCommand } from "./doctor";
import { gatewayCommand } from "./gateway";
import { hookCommand } from "./hook";
import { loginCommand } from "./login";
import { mcpCommand } from "./mcp";
import { passwordResetCommand } from "./password-reset";
import { moveToPostgresCommand } from "./move-to-postgres";
import { rulesCommand } from "./rules";
import { serveCommand } from "./serve";
import { subgraphCommand } from "./subgraph";
import { workerCommand } from "./worker";
import { workspaceCommand } from "./workspace";

const commands: (() => Command)[] = [
  demoCommand,
  serveCommand,
  checkCommand,
  rulesCommand,
  loginCommand,
  connectCommand,
  doctorCommand,
  confineCommand,
  hookCommand,
  mcpCommand,
  workerCommand,
  workspaceCommand,
  passwordResetCommand,
  allowPasswordsCommand,
  auditCommand,
  gatewayCommand,
  subgraphCommand,
  moveToPostgresCommand,
];

export function program(): Command {
  const root = new Command("countersign")
    .description("An approval gate for AI agents' tool calls.")
    .version(version)
    .enablePositionalOptions();
  for (const command of commands) root.addCommand(command());
  return root;
}
