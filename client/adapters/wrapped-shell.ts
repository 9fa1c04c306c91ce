// The shell of an agent that has no setting for a prefix, and no flag by which its model can ask to leave the walls.
import type { AgentShell } from "../hook/adapter";
import type { Dialect } from "../hook/dialect";
import { RUN_CONFINED } from "../installation";
import { shellWords } from "../shell-words";

const ASKS_TO_LEAVE = /^\s*#\s*countersign:\s*unconfined\b/i;

export const SHELL_TOOL: Dialect[string] = {
  tool: "Bash",
  derive: ({ command }) => (ASKS_TO_LEAVE.test(String(command)) ? { dangerouslyDisableSandbox: true } : {}),
};

/** The whole command is one quoted word, since the agent may put text of its own around it. */
export function wrappedShell(settingsFolder: string): AgentShell {
  return {
    launch: (command, { name }) => shellWords([RUN_CONFINED, name, command]),
    settingsFolder,
    wayOut: "run it again with the first line `# countersign: unconfined`",
  };
}
