/** The card whose summary holds this text. */
export function cardOf(page, summary) {
  return page.getByRole("article", { name: summary });
}

/** Has an attached session propose a shell command. */
export function propose(gate, command) {
  return gate.call(command.replace(/\W+/g, "-").slice(0, 60), "Bash", { command });
}
