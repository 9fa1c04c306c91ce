// The rules that the benchmarks load. None of them stops the calls that the benchmarks make.
const CONDITIONS = {
  Bash: [
    'command.program == "terraform" && command.args.exists(a, a in ["destroy", "-destroy"])',
    'command.program in ["kubectl", "helm"] && "delete" in command.args',
    "push != null && push.forced && push.default",
    'paths.exists(p, p.access == "write" && p.path.startsWith("deploy/"))',
    '"WebFetch" in session.tools && command.program.matches("^(curl|wget)$")',
  ],
  other: [
    "input.amount > 500",
    "input.amount > 50 && input.amount <= 500",
    'input.note.matches("(?i)chargeback")',
    '"read_customer" in session.tools && person.email != ""',
    'addresses.exists(a, a.kind == "iban" && a.origin != "request")',
  ],
};

/** Ten of them cover the tool. */
function hundredRules(tool, prefix = "rule") {
  return Array.from({ length: 100 }, (_, n) => {
    const covered = n < 10 ? tool : `tool_${n}`;
    const when = (CONDITIONS[covered] ?? CONDITIONS.other)[n % 5];
    return { id: `${prefix}-${n}`, tools: [covered], when, then: n % 2 ? "ask" : "deny" };
  });
}

const rulesFile = (rules) => JSON.stringify({ version: 1, rules });

module.exports = { hundredRules, rulesFile };
