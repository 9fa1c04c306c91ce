import { Command } from "commander";
import { withOperator } from "./operator";
import { dataOption, type ServerOptions } from "./server-options";

const ALLOW = "mutation ($workspace: String!) { changed: allowPasswords(workspace: $workspace) }";

export function allowPasswordsCommand(): Command {
  return new Command("allow-passwords")
    .description("Stop a workspace from requiring single sign-on, as when its identity provider is lost.")
    .argument("<workspace>", "the workspace's slug")
    .addOption(dataOption())
    .action(allowPasswords);
}

async function allowPasswords(workspace: string, options: ServerOptions): Promise<void> {
  const { changed } = await withOperator(options, (graphql) =>
    graphql<{ changed: boolean }>(ALLOW, { workspace }),
  );
  console.log(changed ? "Passwords work again." : "That workspace did not require single sign-on.");
  console.log("For someone who has no password, run `countersign password-reset EMAIL`.");
}
