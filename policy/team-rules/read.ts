// Reads a rules file's YAML, and gives each fault its line.
import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type Document,
} from "yaml";
import type { z } from "zod";
import { isInexact } from "../numbers";
import { quoted } from "../visible";
import { MAX_RULES_BYTES, type RulesFile, rulesFile, rulesJsonSchema } from "./format";
import { didYouMean } from "./nearest";

export interface Issue {
  line: number;
  message: string;
}

/** More would help nobody, and each costs a search for its line and the nearest name. */
export const MAX_ISSUES = 50;

export type Path = readonly PropertyKey[];

export type Read = { file: RulesFile; lineOf: (path: Path) => number } | { issues: Issue[] };

export function readRulesFile(source: string): Read {
  if (Buffer.byteLength(source) > MAX_RULES_BYTES)
    return { issues: [{ line: 1, message: `The file is over the limit of ${MAX_RULES_BYTES / 1024} KiB.` }] };
  const lines = new LineCounter();
  const lineAt = (offset = 0): number => Math.max(1, lines.linePos(offset).line);
  // The library's own test for repeated keys takes quadratic time.
  const options = { lineCounter: lines, prettyErrors: false, uniqueKeys: false, schema: "core" };
  const document = parseDocument(source.replace(/\r\n?/g, "\n"), options);
  const faults = document.errors.length > 0 ? syntaxFaults(document) : misreadings(document);
  if (faults.length > 0)
    return {
      issues: faults.slice(0, MAX_ISSUES).map(([offset, message]) => ({ line: lineAt(offset), message })),
    };

  const lineOf = (path: Path): number => lineAt(offsetOf(document, path));
  try {
    const { data, error } = rulesFile.safeParse(document.toJS(), { error: messageFor, reportInput: true });
    return data
      ? { file: data, lineOf }
      : { issues: error.issues.slice(0, MAX_ISSUES).flatMap((issue) => issuesOf(issue, lineOf)) };
  } catch (error) {
    return { issues: [{ line: 1, message: `The file cannot be read: ${(error as Error).message}.` }] };
  }
}

type Fault = [offset: number | undefined, message: string];

const LEADING_STAR = "YAML takes a leading `*` for an alias. Put the name in quotes.";

/** Only the first, since the rest follow from it. */
function syntaxFaults({ errors }: Document): Fault[] {
  return errors.slice(0, 1).map(({ pos, code, message }) => {
    if (code === "MULTIPLE_DOCS") return [pos[0], "A second document starts here. Keep all rules in one."];
    if (code === "BAD_ALIAS") return [pos[0], LEADING_STAR];
    const hint =
      code === "TAB_AS_INDENT" ? "" : " If it is a condition, put it under `when: >`, on a line of its own.";
    return [pos[0], `This is not YAML: ${message}.${hint}`];
  });
}

/** What YAML would read, in silence, otherwise than its writer meant. */
function misreadings(document: Document): Fault[] {
  const faults: Fault[] = [];
  const anchors = new Set<string | undefined>();
  visit(document, (_, node) => {
    if (!isNode(node)) return;
    const offset = node.range?.[0];
    if (isAlias(node) && !anchors.has(node.source)) faults.push([offset, LEADING_STAR]);
    anchors.add(node.anchor);
    if (node.tag) faults.push([offset, "YAML takes a leading `!` for a tag. Put the value in quotes."]);
    if (isScalar(node) && typeof node.value === "number" && isInexact(node.source ?? ""))
      faults.push([offset, "This number is too long to be read exactly. Put it in quotes."]);
    if (isScalar(node) && /[\0\uFFFD\p{Cs}]/u.test(String(node.value)))
      faults.push([offset, "This text is damaged. Save the file as UTF-8."]);
    const seen = new Set<string>();
    for (const { key } of isMap(node) ? node.items : []) {
      if (seen.has(String(key)))
        faults.push([isNode(key) ? key.range?.[0] : offset, `${quoted(String(key))} is given twice.`]);
      seen.add(String(key));
    }
  });
  return faults;
}

/** Where the field at a path starts, or the nearest thing around it that is there. */
function offsetOf(document: Document, path: Path): number | undefined {
  let node: unknown = document.contents;
  let start: unknown = node;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    start = pair?.key ?? node ?? start;
  }
  return isNode(start) ? start.range?.[0] : undefined;
}

const TYPES: Record<string, string> = {
  string: "text",
  int: "a whole number",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "a map of fields",
  record: "a map of fields",
};

/** The rest of a sentence that starts with the field's name. */
function messageFor(issue: z.core.$ZodRawIssue): string | undefined {
  const unit = { string: " characters", array: " items" }[issue.origin as string] ?? "";
  if (issue.input === undefined) return "is missing";
  if (issue.input === null) return "is empty: give it a value, or leave it out";
  if (issue.code === "invalid_type") return `must be ${TYPES[issue.expected] ?? issue.expected}`;
  if (issue.code === "too_big") return `is over the limit of ${issue.maximum.toLocaleString("en")}${unit}`;
  if (issue.code === "too_small")
    return unit ? "is empty: give it a value, or leave it out" : `must be at least ${issue.minimum}`;
  if (issue.code === "invalid_format") return "must be a time such as `2030-01-07T12:00:00Z`";
  if (issue.code === "invalid_value")
    return `must be ${issue.values.map((value) => quoted(String(value))).join(" or ")}`;
  return undefined;
}

function issuesOf(issue: z.core.$ZodIssue, lineOf: (path: Path) => number): Issue[] {
  if (issue.code === "unrecognized_keys") {
    const fields = fieldsAt(issue.path);
    return issue.keys.slice(0, MAX_ISSUES).map((key) => ({
      line: lineOf([...issue.path, key]),
      message: `There is no field ${quoted(key)}.${didYouMean(key, fields)}`,
    }));
  }
  const field = issue.path.findLast((step) => typeof step === "string");
  if (field === undefined)
    return [{ line: 1, message: "A rules file starts with `version: 1`, and lists its `rules`." }];
  const name = typeof issue.path.at(-1) === "number" ? `An item of ${quoted(field)}` : quoted(field);
  const isMisspelt =
    issue.code === "invalid_value" && typeof issue.input === "string" && issue.values.length > 1;
  const hint = isMisspelt ? didYouMean(String(issue.input), issue.values.map(String)) : "";
  return [{ line: lineOf(issue.path), message: `${name} ${issue.message}.${hint}` }];
}

interface JsonSchema {
  properties?: Record<string, JsonSchema>;
  items?: JsonSchema;
}

let jsonSchema: JsonSchema | undefined;

function fieldsAt(path: Path): string[] {
  let schema: JsonSchema | undefined = (jsonSchema ??= rulesJsonSchema());
  for (const step of path)
    schema = typeof step === "number" ? schema?.items : schema?.properties?.[String(step)];
  return Object.keys(schema?.properties ?? {});
}
