import { homedir } from "node:os";
import { join } from "node:path";

/** An agent's own skills, and those that Codex, Gemini CLI and Copilot CLI share. */
export function skillFolders(agentHome: string): string[] {
  return [join(agentHome, "skills"), join(homedir(), ".agents/skills")];
}
