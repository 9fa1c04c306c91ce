export const MAX_BODY_BYTES = 64 * 1024;
/** For the gate and the worker, whose bodies hold a tool's input or output. */
export const MAX_RUNNER_BODY_BYTES = 4 * 1024 * 1024;
/** A subscriber that has taken nothing for this long is dropped. It can resume from its cursor. */
export const STALLED_SUBSCRIBER_MS = 30_000;
