// The rules file. Its JSON Schema is made from this, so the descriptions are what an editor shows.
import { z } from "zod";
import { PERMISSION_MODES } from "../types";
import { OPERATIONS } from "./cel/types";
import { DURATION, secondsIn } from "./durations";

export const MAX_RULES_BYTES = 256 * 1024;
export const MAX_RULES = 1000;
export const MAX_TEST_CALLS = 2000;
const MAX_CONDITION_LENGTH = 4096;
const MAX_PLACES = 10;
const DAY = 86_400;

const text = (most: number) => z.string().trim().min(1).max(most);

function oneOf<const Values extends readonly [string, ...string[]]>(values: Values) {
  const inAnyCase = (given: unknown): unknown =>
    values.find((value) => typeof given === "string" && value.toLowerCase() === given.trim().toLowerCase()) ??
    given;
  return z.preprocess(inAnyCase, z.enum(values));
}

/** One item may stand without brackets. An empty list would read as "none" to some and "all" to others. */
function listOf<Item extends z.ZodType>(item: Item, most: number) {
  const listed = (given: unknown): unknown =>
    Array.isArray(given) || given === null || given === undefined ? given : [given];
  return z.preprocess(listed, z.array(item).min(1).max(most));
}

function duration(mostDays: number) {
  const expected = "is a whole number and one of s, m, h and d, such as `90s`, `5m`, `8h` or `3d`";
  // `M` could be months.
  const lowered = (given: unknown): unknown =>
    typeof given === "string" ? given.trim().replace(/[SHD]$/, (unit) => unit.toLowerCase()) : given;
  return z
    .preprocess(lowered, z.string(expected).regex(DURATION, expected))
    .transform(secondsIn)
    .refine((seconds) => seconds > 0 && seconds <= mostDays * DAY, `is from 1s to ${mostDays}d`);
}

const expression = z.preprocess(
  (given) => (typeof given === "boolean" || typeof given === "number" ? String(given) : given),
  text(MAX_CONDITION_LENGTH),
);
const names = listOf(
  text(200).refine(
    (name) => !/[\s,]/.test(name),
    "is one name, with no space or comma: write several as `[a, b]`",
  ),
  200,
);
const team = text(200).describe("A team's name, in any letter case.");
const verdict = oneOf(["allow", "ask", "deny"]);

const limit = z
  .strictObject({
    calls: z.int().min(0).max(1_000_000_000).optional().describe("How many calls the window may hold."),
    sum: expression.optional().describe("A CEL expression for the amount that each call adds."),
    max: z.number().min(0).max(1e15).optional().describe("The most that `sum` may add up to."),
    per: duration(366).describe("The sliding window, such as `1h`."),
    by: oneOf(["workspace", "agent", "person", "session"]).default("workspace"),
  })
  .refine(
    ({ calls, sum, max }) =>
      calls === undefined ? sum !== undefined && max !== undefined : (sum ?? max) === undefined,
    "has either `calls`, or `sum` and `max`",
  );

const approvers = z
  .strictObject({
    team: team.optional(),
    role: oneOf(["admin"]).optional().describe("The workspace's owners and admins."),
    count: z.int().min(1).max(MAX_PLACES).default(1).describe("How many different people."),
  })
  .refine(({ team, role }) => (team === undefined) !== (role === undefined), "has either `team` or `role`");

const ONLY_WITH = { approvers: "ask", escalate: "ask", expires: "ask", unconfined: "allow" } as const;

const rule = z
  .strictObject({
    id: text(64)
      .regex(/^[A-Za-z0-9][\w.-]*$/, "is letters, digits, `-`, `_` and `.`")
      .describe("Its name on requests, in the audit log and in reports."),
    tools: names.optional().describe("Tool names, with `*` as a wildcard. Absent means all."),
    agents: names.optional().describe("Agents' slugs, with `*` as a wildcard. Absent means all."),
    when: expression.optional().describe("A CEL condition. Absent means always."),
    then: verdict,
    reason: text(500).optional().describe("What the approver and the model are told."),
    limit: limit.optional().describe("The rule applies only when this call would exceed the limit."),
    approvers: listOf(approvers, MAX_PLACES).optional().describe("Who must approve. All must be met."),
    escalate: z
      .strictObject({ after: duration(30), team })
      .optional()
      .describe("From then on that team is told, and can fill this rule's open places."),
    expires: duration(30).optional().describe("The request's life, such as `8h`."),
    unconfined: z.boolean().optional().describe("The command may run outside its confinement."),
    watch: z
      .boolean()
      .optional()
      .describe("Change nothing, and count the calls that the rule would have changed."),
  })
  .superRefine((given, context) => {
    const fault = (field: string, message: string): void =>
      context.addIssue({ code: "custom", path: [field], message });
    for (const [field, then] of Object.entries(ONLY_WITH)) {
      if (given[field as keyof typeof ONLY_WITH] && given.then !== then)
        fault(field, `goes only with \`then: ${then}\``);
    }
    if (given.limit && given.then === "allow") fault("limit", "goes only with `then: ask` or `then: deny`");
    if (given.escalate && given.escalate.after >= (given.expires ?? Infinity))
      fault("escalate", "must come before the request expires");
  });

const folders = z
  .array(
    text(1000)
      .regex(/^~?\/./, "is a folder that starts with `/` or `~/`")
      .refine(
        (path) => !/(^|\/)\.\.?(\/|$)|[*?\0]|^~?\/+$/.test(path),
        "is a plain path, with no wildcard, `.` or `..`",
      ),
  )
  .max(100)
  .default([]);

const call = { tool: text(200), input: z.record(z.string(), z.unknown()).default({}) };

const test = z.strictObject({
  name: text(200).optional(),
  after: z
    .array(
      z.strictObject({
        ...call,
        result: z.string().optional(),
        times: z.int().min(1).max(MAX_TEST_CALLS).default(1),
      }),
    )
    .default([])
    .describe("The calls that ran before it in the session."),
  ...call,
  expect: verdict,
  rule: text(100).optional().describe("The rule that must give the verdict."),
  agent: text(200).default("agent"),
  person: z
    .strictObject({ email: text(320).default(""), teams: z.array(team).default([]) })
    .default({ email: "", teams: [] }),
  user_request: z.string().default("").describe("The person's own words."),
  now: z.iso.datetime({ offset: true }).default("2030-01-07T12:00:00Z"),
  operation: oneOf(OPERATIONS).optional().describe("How the tool is declared."),
  mode: oneOf(PERMISSION_MODES).default("default"),
  confined: z.boolean().default(false),
});

/** A heading with nothing under it. */
function orEmpty<Schema extends z.ZodType>(schema: Schema, empty: unknown) {
  return z.preprocess((given) => given ?? empty, schema.optional());
}

export const rulesFile = z
  .strictObject({
    version: z.literal(1),
    rules: orEmpty(z.array(rule).max(MAX_RULES), []),
    folders: orEmpty(z.strictObject({ read: folders, write: folders }), {}).describe(
      "Folders outside the workspace that are in range, in attached sessions.",
    ),
    tests: orEmpty(z.array(test).max(MAX_TEST_CALLS), []),
  })
  .meta({ title: "Countersign team rules" });

export type RulesFile = z.output<typeof rulesFile>;
export type WrittenRule = z.output<typeof rule>;
export type RuleTest = z.output<typeof test>;

/** A call to try, with the defaults that a test has. */
export function trialOf(given: Partial<RuleTest> & Pick<RuleTest, "tool">): RuleTest {
  return test.parse({ ...given, expect: "allow" });
}

export function rulesJsonSchema(): object {
  return z.toJSONSchema(rulesFile, { io: "input", target: "draft-7" });
}
