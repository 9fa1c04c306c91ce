// A Date header has whole seconds and takes time to arrive, so a smaller difference means nothing.
const NOTICEABLE_MS = 3_000;

let offsetMs = 0;

/** Deadlines are on the server's clock, and a phone's may be minutes off. */
export function serverNow(): number {
  return Date.now() + offsetMs;
}

export function learnServerTime(response: Response): void {
  const difference = Date.parse(response.headers.get("date") ?? "") - Date.now();
  if (!Number.isNaN(difference)) offsetMs = Math.abs(difference) > NOTICEABLE_MS ? difference : 0;
}
