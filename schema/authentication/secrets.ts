import { hash, randomBytes, timingSafeEqual } from "node:crypto";

/** A secret's prefix says where to look it up, and lets scanners recognise one that has leaked. */
export const SECRET_PREFIXES = {
  login: "csl_",
  key: "csk_",
  gate: "csg_",
  lease: "cst_",
  /** Set-up links, invites, password resets, and the worker's and operator's tokens. */
  other: "cso_",
} as const;

/** Secrets are 256 random bits, so a fast hash is as safe to store as a slow one. */
export function hashSecret(secret: string): Buffer {
  return hash("sha256", secret, "buffer");
}

export function newSecret(kind: keyof typeof SECRET_PREFIXES): { secret: string; hash: Buffer } {
  const secret = SECRET_PREFIXES[kind] + randomBytes(32).toString("base64url");
  return { secret, hash: hashSecret(secret) };
}

export function isSecret(given: string, expected: string | undefined): boolean {
  return expected !== undefined && timingSafeEqual(hashSecret(given), hashSecret(expected));
}
