import { z } from "zod";
import { invalid, type Issue, ApiError } from "./errors";

const CHECK = Symbol("check");

/** Checks and tidies an input field before the resolver sees it. A null or absent value is not checked. */
export function Check(schema: z.ZodType): PropertyDecorator {
  return (prototype, property) => Reflect.defineMetadata(CHECK, schema, prototype, property);
}

function isInputObject(value: unknown): value is Record<string, unknown> {
  const prototype: unknown = typeof value === "object" && value !== null && Object.getPrototypeOf(value);
  return Boolean(prototype) && prototype !== Object.prototype && !(value instanceof Date);
}

function collectIssues(input: unknown, path: PropertyKey[]): Issue[] {
  if (!isInputObject(input)) return [];
  return Object.entries(input).flatMap(([property, value]) => {
    const schema = Reflect.getMetadata(CHECK, input, property) as z.ZodType | undefined;
    if (!schema || value === null) return collectIssues(value, [...path, property]);
    const parsed = schema.safeParse(value);
    if (parsed.success) input[property] = parsed.data;
    return (parsed.error?.issues ?? []).map((issue) => ({
      path: [...path, property, ...issue.path].join("."),
      message: issue.message,
    }));
  });
}

/** Applies every `@Check` in a resolver's argument, in place. */
export function applyChecks(argument: unknown): void {
  const issues = collectIssues(argument, []);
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
