// A call's place is its number among its workspace's calls, oldest first. Sets of places are stored as bitmaps,
// each for one run of places. The tables rest on both sizes, so a change needs a migration.

/** The places in a row of `search_groups`. */
export const GROUP_SIZE = 64;
/** The places in a row of `search_terms`. */
export const BLOCK_SIZE = 8192;

export interface Bitmap {
  /** Which run of places it is about, from 0. */
  run: number;
  /** How many of the run's places come before `bits`. */
  skipped: number;
  bits: string;
}

/** One for each run of `size` places that has any of these, which may repeat. */
export function bitmapsOf(places: number[], size: number): Bitmap[] {
  const bitmaps: Bitmap[] = [];
  for (const place of [...new Set(places)].sort((a, b) => a - b)) {
    const [run, offset, last] = [Math.floor(place / size), place % size, bitmaps.at(-1)];
    if (last?.run === run) last.bits = `${last.bits.padEnd(offset - last.skipped, "0")}1`;
    else bitmaps.push({ run, skipped: offset, bits: "1" });
  }
  return bitmaps;
}

/** Its bits for the whole run. */
export function wholeBits({ skipped, bits }: Bitmap, size: number): string {
  return ("0".repeat(skipped) + bits).padEnd(size, "0");
}
