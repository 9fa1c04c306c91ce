import { Command } from "commander";
import { testRules } from "./test";

export function rulesCommand(): Command {
  const rules = new Command("rules").description("Test a team's rules file, replay it and put it in force.");
  rules
    .command("test")
    .description("Check a rules file and run its tests, with no server.")
    .argument("<file>")
    .action(testRules);
  return rules;
}
