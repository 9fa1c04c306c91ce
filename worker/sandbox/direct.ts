import { delimiter, dirname } from "node:path";
import { agentEnvironment } from "./environment";
import { runProcess, type Run } from "./process";

/** Runs programs on the host, with the worker's rights. */
export function runDirectly(workspace: string, home: string): Run {
  // A version manager's `node` shim would not work from another home folder.
  const env = agentEnvironment([dirname(process.execPath), process.env.PATH].join(delimiter), home);
  return (command, options) => runProcess(command, { ...options, cwd: workspace, env });
}
