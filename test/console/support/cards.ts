/** The card whose summary holds this text. */
export function cardOf(page, summary) {
  return page.getByRole("article", { name: summary });
}

export function press(scope, name) {
  return scope.getByRole("button", { name, exact: true }).click();
}

/** Waits until the card or page shows each text, whole. */
export async function shows(scope, ...texts) {
  for (const text of texts) await scope.getByText(text, { exact: true }).first().waitFor();
}

/** Has an attached session propose a shell command. */
export function propose(gate, command) {
  return gate.call(command.replace(/\W+/g, "-").slice(0, 60), "Bash", { command });
}
