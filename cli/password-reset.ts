import { Command } from "commander";
import { withOperator } from "./operator";
import { dataOption, publicUrlOption, type ServerOptions } from "./server-options";

const CREATE_LINK = "mutation ($email: String!) { link: createResetLink(input: { email: $email }) }";

export function passwordResetCommand(): Command {
  return new Command("password-reset")
    .description("Print a link that sets a person's password. It works once, for 24 hours.")
    .argument("<email>", "the person's email address")
    .addOption(dataOption())
    .addOption(publicUrlOption())
    .action(printResetLink);
}

async function printResetLink(email: string, options: ServerOptions): Promise<void> {
  const { link } = await withOperator(options, (graphql) =>
    graphql<{ link: string }>(CREATE_LINK, { email }),
  );
  console.log(link);
}
