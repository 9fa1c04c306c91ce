// Days are the reader's own, on every screen. A day is written 2026-12-28.
import { serverNow } from "./clock";

export const DAY_MS = 86_400_000;
export const TIME_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** The start of a day, or of one that many days after it. Undefined if it is no day. */
export function startOf(day: string | null | undefined, daysLater = 0): string | undefined {
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + daysLater);
  return Number.isNaN(start.getTime()) ? undefined : start.toISOString();
}

/** So many days that end with today, oldest first. */
export function lastDays(length: number): string[] {
  const now = new Date(serverNow());
  const today = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate());
  return Array.from({ length }, (_, place) =>
    new Date(today - (length - 1 - place) * DAY_MS).toISOString().slice(0, 10),
  );
}

/** It is the same all day, so it can key a query. */
export function startOfLast(days: number): string {
  return startOf(lastDays(days)[0])!;
}
