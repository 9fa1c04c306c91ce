/** Answering a framework's pause for the gate would also answer the tool's own, and so drop a question in silence. */
export function refuseOwnApproval(name: string, needsApproval: unknown): void {
  if (needsApproval)
    throw new TypeError(`${name} has its own needsApproval. Take it out, and state it as a team rule.`);
}
