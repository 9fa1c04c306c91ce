import { Command } from "commander";
import { applyRules } from "./apply";
import { parseDays, replayRules } from "./replay";
import { testRules } from "./test";

export function rulesCommand(): Command {
  const rules = new Command("rules").description("Test a team's rules file, replay it and put it in force.");
  rules
    .command("test")
    .description("Check a rules file and run its tests, with no server.")
    .argument("<file>")
    .action(testRules);
  rules
    .command("replay")
    .description("Show what a rules file would change on recorded calls. Nothing is run or saved.")
    .argument("<file>")
    .option("--days <days>", "how far to look back (default: 30)", parseDays)
    .option("--json", "print the server's whole answer")
    .action(replayRules);
  rules
    .command("apply")
    .description("Put a rules file in force, from the next call of every session.")
    .argument("<file>")
    .action(applyRules);
  return rules;
}
