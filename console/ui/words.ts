/** `count(2, "call")` is "2 calls". */
export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString("en")} ${amount === 1 ? one : many}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `summaryTemplate` is "Summary template". */
export function fieldInWords(field: string): string {
  return capitalized(field.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
}

/** "a, b, and c". */
export function listInWords(items: readonly string[]): string {
  return new Intl.ListFormat("en").format(items);
}

/** An enum value or a key as a label: `NEEDS_INPUT` is "Needs input". */
export function sentenceCase(name: string): string {
  return capitalized(name.toLowerCase().replaceAll("_", " "));
}

/** A short name made from a name. It is empty when the name has no Latin letter or digit. */
export function slugOf(name: string): string {
  const words = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .slice(0, 32)
    .match(/[a-z0-9]+/g);
  return words?.join("-") ?? "";
}

/** A small amount keeps its digits, so that it does not read as nothing. */
export function dollars(amount: number): string {
  const digits = amount > 0 && amount < 0.1 ? 4 : 2;
  return amount.toLocaleString("en", { style: "currency", currency: "USD", maximumFractionDigits: digits });
}
