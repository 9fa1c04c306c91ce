import { z } from "zod";
import { SANDBOX_FIX } from "../sandbox/bubblewrap";
import type { Finished } from "../sandbox/process";
import { defineTool, failure } from "./tool";

const DEFAULT_TIMEOUT_MS = 120_000;
const LONGEST_TIMEOUT_MS = 600_000;

export const bash = defineTool({
  name: "Bash",
  description:
    "Runs a bash command. Each command starts in the workspace, in a new shell. Only files in the workspace last beyond it, and background processes end with it. Expect no network.",
  input: z.object({
    command: z.string().min(1),
    description: z.string().optional(),
    timeout: z
      .number()
      .positive()
      .max(LONGEST_TIMEOUT_MS)
      .default(DEFAULT_TIMEOUT_MS)
      .describe("In milliseconds"),
  }),
  usesWorkspace: true,
  async run({ command, timeout }, { workspace, signal }) {
    if (workspace.isolation === "none")
      return failure(`Not run: Bash needs a sandbox, and this worker has none. ${SANDBOX_FIX}`);
    // With a socket for its standard input, bash would otherwise read a start-up file.
    const finished = await workspace.run(["bash", "--norc", "-c", command], { signal, timeoutMs: timeout });
    const fault = faultOf(finished, timeout);
    const parts = [fault, finished.stdout.text().trimEnd(), finished.stderr.text().trimEnd()];
    return { isError: Boolean(fault), content: parts.filter(Boolean).join("\n") || "(no output)" };
  },
});

function faultOf({ status, killedFor }: Finished, timeoutMs: number): string | undefined {
  if (killedFor === "timeout") return `The command was killed after its timeout of ${timeoutMs} ms.`;
  if (killedFor === "interrupt")
    return "The command was interrupted and killed. It may have done part of its work.";
  return status === 0 ? undefined : `Exit code ${status}`;
}
