// Checks of input that several features share.
import { z } from "zod";
import { parseMcpTool } from "../../policy";
import { between } from "../../schema";

export const approvalCount = between(1, 5);

/** Blank text counts as none. */
export function optionalText(maxLength: number): z.ZodType<string | null, string> {
  return z
    .string()
    .trim()
    .max(maxLength, `must be at most ${maxLength} characters`)
    .transform((text) => text || null);
}

/** A list in which a repeated item counts once. */
export function setOf(item: z.ZodType<string>, maxSize: number): z.ZodType<string[]> {
  return z
    .array(item)
    .max(maxSize, `must have at most ${maxSize} items`)
    .transform((items) => [...new Set(items)]);
}

export function isToolPattern(name: string): boolean {
  return /[()*]/.test(name);
}

// A name that can match no call would look like a rule, and hold nothing back.
export const toolName = z
  .string()
  .trim()
  .max(256, "must be at most 256 characters")
  .regex(/^[^\s,\p{C}]+$/u, "must be the name of one tool, with no space or comma")
  .refine((name) => !isToolPattern(name), "must be a whole tool's name, not a pattern")
  .refine((name) => !name.startsWith("mcp__") || parseMcpTool(name), "must be of the form mcp__SERVER__TOOL");

/** `__` ends the server's part of a tool's name, so it cannot be in it or follow an underscore. */
export const serverName = z
  .string()
  .trim()
  .max(100, "must be at most 100 characters")
  .regex(
    /^(?!.*__)[\w.-]*[A-Za-z0-9.-]$/,
    "must be letters, digits, dots, hyphens and single underscores, and not end in an underscore",
  );

export const credentialRef = z
  .string()
  .trim()
  .regex(
    /^[a-z0-9][a-z0-9._:/-]{0,127}$/,
    "must be 1 to 128 lower-case letters, digits and . _ : / -, starting with a letter or digit",
  )
  .refine((name) => !name.includes(".."), "must not contain two dots in a row");

const SECRET_PARAMETER =
  /token|secret|passw|credential|(^|[_-]|api|access)key$|^(auth|authorization|sig|signature)$/i;

function embedsCredential(address: string): boolean {
  const url = URL.parse(address);
  if (!url) return false;
  return (
    Boolean(url.username || url.password) ||
    [...url.searchParams.keys()].some((name) => SECRET_PARAMETER.test(name))
  );
}

/** Every member reads an address and the audit log keeps it, so it must hold no secret. */
export function address(form: RegExp, expected: string): z.ZodType<string> {
  return z
    .string()
    .trim()
    .max(2000, "must be at most 2000 characters")
    .refine(
      (text) => form.test(text) && !/\p{C}/u.test(text) && URL.canParse(text, "file:///"),
      `must be ${expected}`,
    )
    .refine((text) => !embedsCredential(text), "must not contain a credential: name one in credential_ref");
}
