import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { AgentFolders } from "./files";

export interface ClaudeCodeSession {
  home?: string;
  /** `CLAUDE_CONFIG_DIR`, if it is set. */
  configDir?: string;
  transcriptPath?: string;
  sessionId?: string;
}

/** Claude Code's plans, its installed skills, and the output that it has saved for this session. */
export function claudeCodeFolders(session: ClaudeCodeSession = {}): AgentFolders {
  const settings = session.configDir || join(session.home ?? homedir(), ".claude");
  return {
    read: [join(settings, "skills"), join(settings, "plugins/cache"), ...savedOutput(session)],
    write: [join(settings, "plans")],
  };
}

/** Long results lie beside the transcript, and those of background commands in the host's temporary folder. */
function savedOutput({ transcriptPath, sessionId = "" }: ClaudeCodeSession): string[] {
  if (!transcriptPath || !/^[\w-]+$/.test(sessionId)) return [];
  const project = dirname(transcriptPath);
  const temp = join(process.env.CLAUDE_CODE_TMPDIR || "/tmp", `claude-${process.getuid?.() ?? 0}`);
  return [join(project, sessionId), join(temp, basename(project), sessionId, "tasks")];
}
