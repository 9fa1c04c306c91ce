import { useInterval } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import { serverNow } from "../api/clock";

const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const dateOnly = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const timeOnly = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const shortDateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });
const exactTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function formatExactTime(at: string): string {
  return exactTime.format(new Date(at));
}

export function formatTime(at: string): string {
  return dateAndTime.format(new Date(at));
}

/** "45s", "9m 05s" or "3h 20m". */
export function formatDuration(seconds: number): string {
  const whole = Math.max(0, Math.round(seconds));
  const pair = (large: string, small: number, unit: string): string =>
    `${large} ${String(small % 60).padStart(2, "0")}${unit}`;
  if (whole < 60) return `${whole}s`;
  const minutes = Math.floor(whole / 60);
  return minutes < 60 ? pair(`${minutes}m`, whole, "s") : pair(`${Math.floor(minutes / 60)}h`, minutes, "m");
}

/** The server's time, read again every `everyMs`. */
export function useNow(everyMs: number): number {
  const [now, setNow] = useState(serverNow);
  useInterval(() => setNow(serverNow()), everyMs, { autoInvoke: true });
  return now;
}

function ago(at: number, now: number): string {
  const minutes = Math.floor((now - at) / 60_000);
  if (minutes < -1 || minutes >= 7 * 24 * 60) return dateOnly.format(at);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes}m ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h ago` : `${Math.floor(minutes / (24 * 60))}d ago`;
}

/** "5m ago" for a recent time, and the date for any other. */
export function Ago({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={formatTime(at)} style={{ whiteSpace: "nowrap" }}>
      {ago(Date.parse(at), useNow(30_000))}
    </time>
  );
}

/** The time of day, with the date where it is not today's. */
export function Clock({ at }: { at: string }): ReactNode {
  const date = new Date(at);
  const isToday = date.toDateString() === new Date(useNow(60_000)).toDateString();
  return (
    <time dateTime={at} title={formatExactTime(at)} style={{ whiteSpace: "nowrap" }}>
      {(isToday ? timeOnly : shortDateAndTime).format(date)}
    </time>
  );
}
