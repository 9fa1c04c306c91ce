export const MAX_BODY_BYTES = 64 * 1024;
/** For the gate and the worker, whose bodies hold a tool's input or output. */
export const MAX_RUNNER_BODY_BYTES = 4 * 1024 * 1024;
/** For a rules file of 256 KiB, which JSON escapes. */
export const MAX_RULES_BODY_BYTES = 1024 * 1024;
/** How long a client may take to send a whole request. */
export const REQUEST_TIMEOUT_MS = 60_000;
