// Puts allowances into a team's file.
import { type Document, isMap, isSeq, parseDocument } from "yaml";
import { isWithin } from "../paths/names";
import type { RuleSet } from "../team-rules";
import { EMPTY_RULES, ruleAsYaml, withRule } from "../team-rules/add-rule";
import { coversTool } from "../team-rules/tool-names";
import type { Allowance, Folder } from "./allowance";

/** Whether the file already says this, by whatever id. */
export function isAdopted({ rule, folder }: Allowance, inForce: RuleSet | null): boolean {
  if (!inForce) return false;
  if (folder) {
    const { read, write } = inForce.folders;
    const listed = folder.access === "read" ? [...read, ...write] : write;
    return listed.some((outer) => isWithin(folder.path, outer.replace(/\/+$/, "")));
  }
  return inForce.rules.some(
    ({ then, watch, agents, tools = ["*"], when, unconfined }) =>
      then === "allow" &&
      !watch &&
      !agents &&
      when?.replace(/\s+/g, " ") === rule.when &&
      (unconfined || !rule.unconfined) &&
      rule.tools.every((tool) => coversTool(tools, tool, true)),
  );
}

/** The lines that adopting it adds. */
export function asYaml({ rule, folder }: Allowance): string {
  return rule ? ruleAsYaml(rule) : withFolder("", folder);
}

/** Null if the file is laid out so that nothing can be added to it. */
export function withAllowance(source: string, { rule, folder }: Allowance): string | null {
  return rule ? withRule(source, rule) : withFolder(source.trim() ? source : EMPTY_RULES, folder);
}

/** A team keeps its file in git, so only the lines of `folders` are written anew. */
function withFolder(source: string, { access, path }: Folder): string {
  const text = source.replace(/\r\n?/g, "\n");
  const { contents } = parseDocument(text);
  const pair = isMap(contents) ? contents.items.find(({ key }) => String(key) === "folders") : undefined;
  const [start, end] = pair
    ? [pair.key.range[0], (pair.value ?? pair.key).range[2]]
    : [text.length, text.length];
  const spliced =
    text.slice(0, start).replace(/(?<=.)$/, "\n") + withListed(text.slice(start, end)) + text.slice(end);
  // A file in braces, or one that is indented throughout, cannot be spliced.
  return parseDocument(spliced).errors.length === 0 ? spliced : withListed(text);

  function withListed(yaml: string): string {
    const document: Document = parseDocument(yaml);
    if (!document.get("folders")) document.set("folders", document.createNode({}));
    const list = document.getIn(["folders", access]);
    if (isSeq(list)) list.add(path);
    else document.setIn(["folders", access], [path]);
    return document.toString({ lineWidth: 0, flowCollectionPadding: false });
  }
}
