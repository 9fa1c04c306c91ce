import { Command } from "commander";
import { withOperator } from "./operator";
import { dataOption, publicUrlOption, type ServerOptions } from "./server-options";

export function workspaceCommand(): Command {
  const create = new Command("create")
    .description("Print a link that sets up another workspace and its owner. It works once, for 7 days.")
    .addOption(dataOption())
    .addOption(publicUrlOption())
    .action(printSetupLink);
  return new Command("workspace").description("Manage this server's workspaces.").addCommand(create);
}

async function printSetupLink(options: ServerOptions): Promise<void> {
  const { link } = await withOperator(options, (graphql) =>
    graphql<{ link: string }>("mutation { link: createSetupLink }"),
  );
  console.log(link);
}
