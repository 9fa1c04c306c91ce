import { resolve } from "node:path";
import { z } from "zod";

const flag = z.stringbool({ error: "must be true or false" }).default(false);
const token = z
  .string()
  .min(32, "must be 32 to 256 characters")
  .max(256, "must be 32 to 256 characters")
  .optional();
const httpUrl = z.url({ protocol: /^https?$/, error: "must be an http or https address" });
const origin = httpUrl
  .pipe(z.string().refine((url) => new URL(url).pathname === "/", "must have no path"))
  .transform((url) => new URL(url).origin);
const bearerToken = token.refine((text) => /^[\x21-\x7e]*$/.test(text ?? ""), "must be ASCII, with no space");
const list = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));
const network = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], "must be IP addresses or CIDR ranges");

function wholeNumber(byDefault: number, min: number, max: number = 1_000_000_000): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number(error).int(error).min(min, error).max(max, error).default(byDefault);
}

function seconds(byDefault: number, max: number): z.ZodType<number> {
  const error = `must be a number of seconds above 0, and at most ${max}`;
  return z.coerce.number(error).positive(error).max(max, error).default(byDefault);
}

const environment = z.object({
  HOST: z.string().default("127.0.0.1"),
  PORT: wholeNumber(4000, 0, 65_535),
  PUBLIC_URL: origin.optional(),
  COUNTERSIGN_DATA: z
    .string()
    .default(".countersign")
    .transform((folder) => resolve(folder)),
  DATABASE_URL: z.url({ protocol: /^postgres(ql)?$/, error: "must be a postgres:// address" }).optional(),
  DATABASE_POOL_SIZE: wholeNumber(10, 2, 1000),
  BOOTSTRAP_TOKEN: token,
  WORKER_TOKEN: bearerToken,
  METRICS_TOKEN: bearerToken,
  COUNTERSIGN_SECRETS_DIR: z.string().optional(),
  ANTHROPIC_API_KEY: z.string().optional(),
  ANTHROPIC_BASE_URL: httpUrl.optional(),
  CLASSIFIER_MODEL: z.string().default("claude-sonnet-5"),
  /** By default less than the 10 seconds that our clients allow for an answer from the gate. */
  CLASSIFIER_TIMEOUT_SECONDS: seconds(8, 40),
  WEB_PUSH_SUBJECT: z
    .url({ protocol: /^(https|mailto)$/, error: "must be an https or mailto: address" })
    .regex(/^https:|^mailto:.+@./i, "must be an https or mailto: address")
    .optional(),
  SLACK_API_URL: httpUrl.default("https://slack.com/api/"),
  CORS_ORIGINS: list.pipe(z.array(origin)).default([]),
  TRUSTED_PROXIES: list.pipe(z.array(network)).default([]),
  PLATFORM_ALLOW_UNATTENDED_PERMISSIONS: flag,
  NOTICE_ALLOW_PRIVATE_ADDRESSES: flag,
  /** scrypt's parallelism, beside N = 2^14 and r = 8. */
  PASSWORD_HASH_COST: wholeNumber(5, 1, 64),
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["debug", "info", "warn", "error", "silent"], "must be debug, info, warn, error or silent"))
    .default("info"),
  RATE_LIMIT_PER_SECOND: wholeNumber(2000, 0),
  MAX_SOCKETS: wholeNumber(10_000, 1),
  MAX_SUBSCRIPTIONS: wholeNumber(5000, 1),
  MAX_QUERY_COST: wholeNumber(100_000, 10_000),
  STALLED_SUBSCRIBER_SECONDS: wholeNumber(30, 1, 3600),
  ACCESS_CONTROL_URL: httpUrl.optional(),
  AGENTS_URL: httpUrl.optional(),
  SESSIONS_URL: httpUrl.optional(),
  APPROVALS_URL: httpUrl.optional(),
});

export const SETTING_NAMES = Object.keys(environment.shape);

/** What the operator set, under the variables' own names, and what the process has found out since. */
export type Settings = z.output<typeof environment> & {
  /** Where people reach the server: the public URL, or else the address that it listens on. */
  baseUrl: string;
  /** Opens the operator's operations, for commands run beside the server. */
  operatorToken?: string;
  /** True for `serve` on loopback with no public URL, where an owner's session may run without a sandbox. */
  localOnly: boolean;
};

export type Variables = Record<string, string | undefined>;

/** Later sources win. A blank value counts as unset, as compose files and shells often leave them. */
export function readSettings(...sources: Variables[]): Settings {
  const given = sources
    .flatMap((source) => Object.entries(source))
    .map(([name, value]) => [name, value?.trim()])
    .filter(([, value]) => value);
  const parsed = environment.safeParse(Object.fromEntries(given));
  if (!parsed.success) {
    throw new Error(
      parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join("; "),
    );
  }
  return { ...parsed.data, baseUrl: parsed.data.PUBLIC_URL ?? "", localOnly: false };
}
