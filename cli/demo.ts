import { Command } from "commander";

export function demoCommand(): Command {
  return new Command("demo")
    .description("See an agent's calls allowed, refused and approved. It needs no key, account or database.")
    .option("-y, --yes", "answer for you: allow a command and two tasks, and deny a third")
    .action(async ({ yes }: { yes?: boolean }) => (await import("./demo/run")).runDemo(yes ?? false));
}
