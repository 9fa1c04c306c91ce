import type { Redact } from "../../../../schema";
import { FIELD, findSecrets } from "./find-secrets";
import { MASK, MAX_KEPT_SECRETS } from "./fragments";

/** The second is for a map of variables. In lower case it would also take `page_token`. */
const SECRET_FIELDS = [new RegExp(`(?:${FIELD}|authorization)$`, "i"), /_TOKEN$/];

export interface MaskedJson {
  json: string;
  /** What was taken out. Null if there was too much to keep. */
  secrets: string[] | null;
}

/** Visits each string and number, and each key but the outermost, which are the caller's field names. */
function mapTexts(value: unknown, change: (text: string, field: string) => string, field?: string): unknown {
  if (typeof value === "string" || typeof value === "number") {
    const changed = change(String(value), typeof value === "string" ? (field ?? "") : "");
    return changed === String(value) ? value : changed;
  }
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change, ""));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [
      field === undefined ? key : change(key, ""),
      mapTexts(inner, change, key),
    ]),
  );
}

/** Null if it holds no secret. All its texts are searched as one, since a search has a fixed cost. */
export function maskJson(json: string, redact: Redact): MaskedJson | null {
  const value: unknown = JSON.parse(json);
  const isSecretField = (text: string, field: string): boolean =>
    redact.credentials && text !== "" && SECRET_FIELDS.some((name) => name.test(field));
  const texts: string[] = [];
  const secrets = new Set<string>();
  mapTexts(value, (text, field) => {
    if (isSecretField(text, field)) secrets.add(text);
    texts.push(text);
    return text;
  });
  const ranges = findSecrets(texts.join("\n"), redact);
  if (ranges.length === 0 && secrets.size === 0) return null;

  let [offset, next] = [0, 0];
  const masked = mapTexts(value, (text, field) => {
    let [kept, from] = ["", 0];
    for (let range; (range = ranges[next]) && range[0] < offset + text.length; next++) {
      const [start, end] = [Math.max(range[0] - offset, 0), range[1] - offset];
      if (end <= 0) continue;
      secrets.add(text.slice(start, end));
      kept += text.slice(from, start) + MASK;
      from = end;
      if (end > text.length) break;
    }
    offset += text.length + 1;
    return isSecretField(text, field) ? MASK : kept + text.slice(from);
  });
  secrets.delete("");
  const isFew =
    secrets.size <= MAX_KEPT_SECRETS.count && [...secrets].join("").length <= MAX_KEPT_SECRETS.length;
  return { json: JSON.stringify(masked), secrets: isFew ? [...secrets] : null };
}
