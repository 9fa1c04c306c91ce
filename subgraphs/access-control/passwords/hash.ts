import { randomBytes, scrypt, type ScryptOptions, timingSafeEqual } from "node:crypto";
import { promisify } from "node:util";
import { z } from "zod";
import type { Settings } from "../../../schema";

export const newPassword = z
  .string()
  .min(12, "must be at least 12 characters")
  .max(1024, "must be at most 1024 characters");

const scryptAsync = promisify<string, Buffer, number, ScryptOptions, Buffer>(scrypt);

/** Normalised, since two keyboards can spell one accented letter in two ways. */
function derive(password: string, salt: Buffer, cost: number): Promise<Buffer> {
  return scryptAsync(password.normalize("NFKC"), salt, 32, { N: 2 ** 14, r: 8, p: cost });
}

export async function hashPassword(
  password: string,
  { PASSWORD_HASH_COST: cost }: Settings,
): Promise<string> {
  const salt = randomBytes(16);
  return [
    "scrypt",
    cost,
    salt.toString("base64"),
    (await derive(password, salt, cost)).toString("base64"),
  ].join("$");
}

export async function isPassword(password: string, hash: string): Promise<boolean> {
  const [, cost, salt = "", expected = ""] = hash.split("$");
  const derived = await derive(password, Buffer.from(salt, "base64"), Number(cost));
  return timingSafeEqual(derived, Buffer.from(expected, "base64"));
}
