import ipaddr from "ipaddr.js";
import { z } from "zod";

const MAX_LENGTH = 2048;

export const PRIVATE_ADDRESS =
  "leads to a private or local address. The server's operator can allow those with NOTICE_ALLOW_PRIVATE_ADDRESSES=true";

/** No message here repeats the address, which is a secret. */
export const receiverUrl = z
  .string()
  .trim()
  .max(MAX_LENGTH, `must be at most ${MAX_LENGTH} characters`)
  .regex(/^\S*$/, "must have no spaces or line breaks")
  .pipe(z.url({ protocol: /^https?$/, normalize: true, error: "must be an http or https address" }));

/** For an early, clear refusal. A name can lead elsewhere later, so the guard proper is on each connection. */
export function namesPrivateAddress(url: string): boolean {
  const host = new URL(url).hostname.replace(/^\[|\]$/g, "");
  return ipaddr.isValid(host) && ipaddr.parse(host).range() !== "unicast";
}
