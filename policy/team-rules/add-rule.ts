// A team keeps its file in git, so a rule is added with no change to the lines that are there.
import { Document, isScalar, isSeq, parseDocument, visit, type YAMLSeq } from "yaml";

export const EMPTY_RULES = "version: 1\nrules:\n";

const STYLE = { lineWidth: 0, flowCollectionPadding: false };

/** The rule as one item of a list, with a line for each field. */
export function ruleAsYaml(rule: object): string {
  const document = new Document([rule]);
  visit(document, {
    Pair(_, { value }) {
      if (value instanceof Object && !isScalar(value)) Object.assign(value, { flow: true });
    },
  });
  return document.toString(STYLE);
}

function withFreeId<Rule extends { id: string }>(rule: Rule, rules: unknown): Rule {
  const items = isSeq(rules) ? (rules.toJSON() as ({ id?: unknown } | null)[]) : [];
  const taken = new Set(items.map((item) => String(item?.id).toLowerCase()));
  let { id } = rule;
  for (let number = 2; taken.has(id.toLowerCase()); number++) id = `${rule.id}-${number}`;
  return { ...rule, id };
}

function appended(source: string, { range }: YAMLSeq, item: string): string {
  const [start, end] = range!;
  const indent = " ".repeat(start - source.lastIndexOf("\n", start) - 1);
  const before = source.slice(0, end).replace(/\n?$/, "\n");
  return before + item.replace(/^(?=.)/gm, indent) + source.slice(end);
}

/** The file with this rule after its others, under an id that is free. Null if the file is not YAML of that shape. */
export function withRule(source: string, rule: { id: string }): string | null {
  const text = (source.trim() ? source : EMPTY_RULES).replace(/\r\n?/g, "\n");
  const document = parseDocument(text);
  if (document.errors.length > 0 || !document.has("version")) return null;
  const rules = document.get("rules");
  const item = ruleAsYaml(withFreeId(rule, rules));
  if (isSeq(rules) && !rules.flow) return appended(text, rules, item);
  if (rules !== undefined && !isSeq(rules)) return null;
  const list = parseDocument<YAMLSeq, false>(item).contents;
  list.items.unshift(...(rules?.items ?? []));
  document.set("rules", list);
  return document.toString(STYLE);
}
