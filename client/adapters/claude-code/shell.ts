import { join } from "node:path";
import type { AgentShell } from "../../hook/adapter";
import { realPathOf } from "../../walls/context";
import { userFolder } from "./folders";

/**
 * The shell prefix finds the launcher by its name in the first line. The rest stays as the model wrote it, so the
 * person's own deny rules still match, and `cd` and shell functions work.
 */
export const claudeCodeShell: AgentShell = {
  launch(command, { name, confines }) {
    const mark = `# countersign-launcher-${name}`;
    return `${confines ? `[ "$COUNTERSIGN_CONFINED" = ${name} ] || exit 126 ${mark}` : mark}\n${command}`;
  },
  settingsFolder: ".claude",
  wayOut: "run it again with dangerouslyDisableSandbox: true",
  // Its `grep` and `rg` are functions that call its own program.
  files: () =>
    [join(userFolder(), "shell-snapshots"), realPathOf(`/proc/${process.env.CLAUDE_PID}/exe`) ?? []].flat(),
  variables: ["GIT_EDITOR", "CLAUDE_CODE_EXECPATH"],
};
