import { z } from "zod";
import { invalid, type Issue, ApiError } from "./errors";

const CHECKS = Symbol("checks");

/** An input class's prototype has its checks and those that it inherits, by property. */
type Checked = { [CHECKS]?: Map<PropertyKey, z.ZodType> };

/** Checks and tidies an input field before the resolver sees it. A null or absent value is not checked. */
export function Check(schema: z.ZodType): PropertyDecorator {
  return (prototype: Checked, property) => {
    prototype[CHECKS] = new Map(prototype[CHECKS]).set(property, schema);
  };
}

function isInputObject(value: unknown): value is Record<string, unknown> & Checked {
  const prototype: unknown = typeof value === "object" && value !== null && Object.getPrototypeOf(value);
  return Boolean(prototype) && prototype !== Object.prototype && !(value instanceof Date);
}

function collectIssues(input: unknown, path: PropertyKey[], issues: Issue[]): Issue[] {
  if (!isInputObject(input)) return issues;
  for (const property of Object.keys(input)) {
    const value = input[property];
    const parsed = value === null ? undefined : input[CHECKS]?.get(property)?.safeParse(value);
    if (!parsed) collectIssues(value, [...path, property], issues);
    else if (parsed.success) input[property] = parsed.data;
    for (const { path: inner, message } of parsed?.error?.issues ?? [])
      issues.push({ path: [...path, property, ...inner].join("."), message });
  }
  return issues;
}

/** Applies every `@Check` in a resolver's argument, in place. */
export function applyChecks(argument: unknown): void {
  const issues = collectIssues(argument, [], []);
  if (issues.length > 0) throw invalid(...issues);
}

/** A name or title, without the spaces around it. */
export function line(maxLength: number): z.ZodType<string> {
  return z
    .string()
    .trim()
    .min(1, "must not be blank")
    .max(maxLength, `must be at most ${maxLength} characters`);
}

export function atMostBytes(limit: number): z.ZodString {
  return z.string().refine((text) => Buffer.byteLength(text) <= limit, `must be at most ${limit} bytes`);
}

export function between(min: number, max: number): z.ZodType<number> {
  return z.int().min(min, `must be at least ${min}`).max(max, `must be at most ${max}`);
}

export const slug = z
  .string()
  .trim()
  .max(64, "must be at most 64 characters")
  .regex(
    /^[a-z0-9][a-z0-9-]*$/,
    "must be lower-case letters, digits and hyphens, and not start with a hyphen",
  );

/** For a limit whose refusal is 413 rather than 400. */
export function assertFits(path: string, text: string, limit: number): void {
  if (Buffer.byteLength(text) > limit) {
    throw new ApiError("PAYLOAD_TOO_LARGE", `${path} must be at most ${limit} bytes.`);
  }
}
