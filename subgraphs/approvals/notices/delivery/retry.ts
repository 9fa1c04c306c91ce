const LONGEST_BACKOFF_SECONDS = 10 * 60;
const LONGEST_PAUSE_SECONDS = 60 * 60;

export const RETRY_DAYS = 3;

/** About 1, 2, 4… seconds, spread a little so that a receiver that comes back does not get everything at once. */
export function backoffSeconds(failedAttempts: number, random: number = Math.random()): number {
  return Math.min(2 ** (failedAttempts - 1), LONGEST_BACKOFF_SECONDS) * (1 - random / 4);
}

/** The pause that a `Retry-After` header asks for, as a number of seconds or as a date. */
export function pauseSeconds(retryAfter: string | undefined, now: number = Date.now()): number {
  if (!retryAfter) return 0;
  const asked = Number.isNaN(Number(retryAfter)) ? (Date.parse(retryAfter) - now) / 1000 : Number(retryAfter);
  return asked > 0 ? Math.min(asked, LONGEST_PAUSE_SECONDS) : 0;
}
