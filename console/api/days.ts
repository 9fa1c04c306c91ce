import { serverNow } from "./clock";

export const DAY_MS = 86_400_000;

/** The start of a period of whole UTC days that ends with today. It is the same all day, so it can key a query. */
export function startOfLast(days: number): string {
  return new Date((Math.floor(serverNow() / DAY_MS) - days + 1) * DAY_MS).toISOString();
}
