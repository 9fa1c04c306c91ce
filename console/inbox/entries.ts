export interface Entry {
  id: string;
  /**
   * A `settled` card stays where it was, since removing it would move the cards below it under the pointer.
   * Once `cleared`, it is a line in the list of what was answered.
   */
  place: "open" | "settled" | "cleared";
  /** Whether it is open and waits for the viewer, and not only for others. */
  answerable?: boolean;
}

const KEPT_CLEARED = 10;

export function withOpened(entries: Entry[], id: string, answerable: boolean): Entry[] {
  const opened: Entry = { id, place: "open", answerable };
  const known = entries.find((entry) => entry.id === id);
  return known && known.place !== "cleared"
    ? entries.map((entry) => (entry === known ? opened : entry))
    : [...entries.filter((entry) => entry !== known), opened];
}

export function withSettled(entries: Entry[], id: string): Entry[] {
  return entries.map((entry) =>
    entry.id === id && entry.place === "open" ? { id, place: "settled" } : entry,
  );
}

export function withSettledCleared(entries: Entry[]): Entry[] {
  const inPlace = (wanted: Entry["place"]): Entry[] => entries.filter(({ place }) => place === wanted);
  const cleared = [...inPlace("cleared"), ...inPlace("settled")].slice(-KEPT_CLEARED);
  return [...cleared.map(({ id }): Entry => ({ id, place: "cleared" })), ...inPlace("open")];
}
