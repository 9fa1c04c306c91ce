const SECONDS = { d: 86_400, h: 3600, m: 60, s: 1 };

export const DURATION = /^(\d{1,9}) ?([smhd])$/;

/** The seconds in a duration such as `90s` or `3d`. */
export function secondsIn(duration: string): number {
  const [, count, unit] = DURATION.exec(duration) ?? [];
  return Number(count) * SECONDS[unit as keyof typeof SECONDS];
}

export function durationOf(seconds: number): string {
  const [unit, size] = Object.entries(SECONDS).find(([, each]) => seconds % each === 0) ?? ["s", 1];
  return `${seconds / size}${unit}`;
}
