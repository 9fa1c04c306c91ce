// Codex, Gemini CLI and Copilot CLI run a call whose hook times out, crashes or cannot start.

/** How long the agent is told to wait for the hook. */
export const HOOK_TIMEOUT_SECONDS = 600;
/** The hook gives up first, with time left for a last request that hangs. */
export const WAIT_SECONDS = HOOK_TIMEOUT_SECONDS - 60;

/** Of all failures, only exit code 2 with some text blocks a call. */
export function blockingOnFailure(command: string): string {
  return `${command} || { echo 'Countersign did not allow this call.' >&2; exit 2; }`;
}
