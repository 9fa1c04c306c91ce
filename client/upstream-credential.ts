import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { isObject, messageOf } from "./http";

const HIDDEN = "[credential]";

/** A secret's value, and the means to keep it out of whatever comes back from where it was sent. */
export class Credential {
  constructor(readonly value?: string) {}

  /** Removes the value, as it is and in the encodings in which a server might echo it. */
  hide(text: string): string {
    if (!this.value) return text;
    const bytes = Buffer.from(this.value);
    const inJson = JSON.stringify(this.value).slice(1, -1);
    const forms = [
      inJson.replaceAll("/", "\\/"),
      inJson,
      this.value,
      encodeURIComponent(this.value),
      bytes.toString("base64").replace(/=+$/, ""),
      bytes.toString("base64url"),
    ];
    return forms.reduce((rest, form) => rest.replaceAll(form, HIDDEN), text);
  }

  /** The same for every text in a JSON value, its keys included. */
  hideIn<T>(json: T): T {
    const hideKeys = (object: object) =>
      Object.entries(object).map(([key, value]) => [this.hide(key), value]);
    return JSON.parse(JSON.stringify(json), (_key, value: unknown) => {
      if (typeof value === "string") return this.hide(value);
      return isObject(value) ? Object.fromEntries(hideKeys(value)) : value;
    }) as T;
  }

  /** Runs work that uses the value. An error from it is replaced, since its message or its cause may quote it. */
  async guard<T>(work: () => Promise<T>): Promise<T> {
    const hidden = (error: unknown) => Promise.reject(new Error(this.hide(messageOf(error))));
    return work().catch(hidden);
  }
}

/** Reads the file named for the reference. It is read for each use, so a rotated value holds at once. */
export async function readCredential(
  secretsDir: string | undefined,
  reference?: string | null,
): Promise<Credential> {
  if (!reference) return new Credential();
  const unusable = (cause: string) => new Error(`The credential "${reference}" cannot be used: ${cause}.`);
  if (!secretsDir) throw unusable("COUNTERSIGN_SECRETS_DIR is not set");
  if (reference.split("/").includes("..")) throw unusable("its name leads out of COUNTERSIGN_SECRETS_DIR");
  const text = await readFile(join(secretsDir, reference), "utf8").catch((error: NodeJS.ErrnoException) => {
    throw unusable(`its file in COUNTERSIGN_SECRETS_DIR cannot be read (${error.code})`);
  });
  const value = text.trim();
  if (!/^[!-~]+$/.test(value)) throw unusable("its file must hold one token, in ASCII and with no spaces");
  return new Credential(value);
}
