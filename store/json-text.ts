const known = new WeakMap<object, string>();

/** For a value that will not change, and may be megabytes: a call's input is masked, measured and stored as JSON. */
export function rememberJsonText(value: object): void {
  if (!known.has(value)) known.set(value, JSON.stringify(value));
}

export function jsonText(value: unknown): string {
  return known.get(value as object) ?? JSON.stringify(value);
}
