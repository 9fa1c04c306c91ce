import type { Schema } from "../api/graphql";

/** What the scripted engine looks for in a message. */
export const SCRIPT_MARK = "GATE-SPEC ";

/** The first call that asks is a file tool, which runs even where there is no sandbox. */
export function sampleMessage(): string {
  const script = {
    // A session refuses a call id that it has seen, and the ids are made from this.
    id: `sample${Date.now().toString(36)}`,
    steps: [
      { tool: "Read", input: { file_path: "README.md" } },
      { tool: "Write", input: { file_path: ".env", content: "GREETING=Hello\nPORT=3000\n" } },
      { tool: "Bash", input: { command: "git status --short && rm -r test" } },
    ],
    final:
      "That was the whole loop. Reading the README needed nobody. Writing a secrets file and deleting a folder each waited for your answer, and all three are in the audit log.",
  };
  return `Configure the sample app, then tidy up.\n\n${SCRIPT_MARK}${JSON.stringify(script)}`;
}

export function sampleSession(): Schema<"CreateSessionInput"> {
  return {
    title: "Configure the sample app",
    message: sampleMessage(),
    profileId: "claude-coding-local",
    repositoryId: "sample-app",
  };
}
