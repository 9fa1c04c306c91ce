import { InvalidArgumentError } from "commander";
import { loadRules } from "./file";

const SHOWN = 20;

interface Replay {
  since: string;
  total: number;
  skipped: number;
  changed: number;
  shifts: { from: string; to: string; count: number }[];
  rules: ({ rule: string } & Record<"allowed" | "asked" | "denied" | "watched", number>)[];
  calls: { from: string; to: string; rule: string; summary: string }[];
}

export function parseDays(typed: string): number {
  if (!/^\s*[1-9]\d{0,3}\s*$/.test(typed))
    throw new InvalidArgumentError("Give a whole number from 1 to 9999.");
  return Number(typed);
}

function describe({ since, total, skipped, changed, shifts, rules, calls }: Replay): string[] {
  const counted = rules.map(({ rule, ...counts }) => {
    const parts = Object.entries(counts).flatMap(([what, count]) => (count > 0 ? `${count} ${what}` : []));
    return `  ${rule}: ${parts.join(", ") || "no call"}`;
  });
  const shown = calls
    .slice(0, SHOWN)
    .map(({ from, to, rule, summary }) => `  ${from} -> ${to} (${rule})  ${summary}`);
  return [
    `Of ${total} calls since ${since.slice(0, 10)}, ${changed} would get another verdict.`,
    ...shifts.map(({ from, to, count }) => `  ${from} -> ${to}: ${count}`),
    ...(skipped > 0 ? [`${skipped} more were skipped, as their input has been masked or erased.`] : []),
    ...(counted.length > 0 ? ["", "By rule:", ...counted] : []),
    ...(shown.length > 0 ? ["", "The newest that you can see:", ...shown] : []),
  ];
}

export async function replayRules(
  file: string,
  { days, json }: { days?: number; json?: true },
): Promise<void> {
  const { openRules } = await import("./server");
  const { source } = await loadRules(file);
  const send = await openRules(file);
  const since = days && new Date(Date.now() - days * 86_400_000).toISOString();
  const replay = await send<Replay>("POST", "/replay", { source, since });
  console.log(json ? JSON.stringify(replay, null, 2) : describe(replay).join("\n"));
}
