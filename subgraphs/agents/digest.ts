import { createHash } from "node:crypto";
import { stringify } from "safe-stable-stringify";

/** The SHA-256 of a value in hex, whatever the order of its keys. */
export function digestOf(value: object): string {
  return createHash("sha256").update(stringify(value)).digest("hex");
}
