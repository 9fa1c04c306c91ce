import { faultsIn, loadRules, printIssues } from "./file";

export async function testRules(file: string): Promise<void> {
  const { runTests, warningsOn } = await import("../../policy/team-rules");
  const { ruleSet } = await loadRules(file);
  printIssues(file, warningsOn(ruleSet), "warning: ");
  const failures = [...runTests(ruleSet)].filter((failure) => failure !== null);
  if (failures.length > 0) throw faultsIn(file, failures);
  const { rules, tests } = ruleSet;
  const passed = tests.length === 1 ? "1 test passes" : `${tests.length} tests pass`;
  console.log(
    `${rules.length} ${rules.length === 1 ? "rule" : "rules"}, and ${tests.length === 0 ? "no tests" : passed}.`,
  );
}
