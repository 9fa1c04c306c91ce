// What is no fault in a rules file, and yet is seldom meant.
import { BUILTIN_TOOLS } from "../tools";
import { quoted } from "../visible";
import type { Rule, RuleSet } from "./compile";
import { durationOf } from "./durations";
import { didYouMean } from "./nearest";
import type { Issue } from "./read";
import { coversTool, fits } from "./tool-names";

/** With no server these are not known, and nothing is said of them. */
export interface WorkspaceFacts {
  tools: string[];
  agents: string[];
  /** How long a request lives where no rule says. */
  requestTtlSeconds: number;
}

export function warningsOn({ rules }: RuleSet, known?: WorkspaceFacts): Issue[] {
  const warnings = rules.flatMap((rule) =>
    [
      ...carelessness(rule),
      ...(known ? [...unknownNames(rule, known), ...lateEscalation(rule, known)] : []),
    ].map((message) => ({
      line: rule.line,
      message: `${quoted(rule.id)} ${message}`,
    })),
  );
  return warnings.sort((left, right) => left.line - right.line);
}

function carelessness({ then, tools, agents, when = "", limit, condition }: Rule): string[] {
  if (!tools && !agents && !when && !limit)
    return [`has no \`tools\` and no \`when\`, so it will ${then} every call.`];
  if (tools && condition?.variables.has("command") && !coversTool(tools, "Bash", false))
    return ["reads `command`, which only a shell call has. Give it `tools: [Bash]`, or read `input`."];
  if (then === "allow") return [];
  if (condition?.variables.has("push") && !/\bpush\s*[!=]=\s*null/.test(when))
    return [
      "applies to calls that push nothing, where its condition fails. Start it with `push != null &&`.",
    ];
  if (!tools && /\binput\./.test(when) && !/\b(has\(|tool\b|operation\b)/.test(when))
    return ["applies to every tool whose input lacks the field. Give it `tools`, or test with `has(…)`."];
  return [];
}

function lateEscalation({ escalate, expires }: Rule, { requestTtlSeconds }: WorkspaceFacts): string[] {
  return escalate && !expires && escalate.after >= requestTtlSeconds
    ? [
        `never escalates, since a request expires after ${durationOf(requestTtlSeconds)}. Give it \`expires\`.`,
      ]
    : [];
}

function unknownNames({ tools = [], agents = [], then }: Rule, known: WorkspaceFacts): string[] {
  const allTools = [...BUILTIN_TOOLS, ...known.tools];
  const unseen = tools.filter(
    (pattern) => !allTools.some((tool) => coversTool([pattern], tool, then === "allow")),
  );
  const absent = agents.filter((pattern) => !known.agents.some((slug) => fits(pattern.toLowerCase(), slug)));
  return [
    ...unseen.map(
      (name) =>
        `names the tool ${quoted(name)}, which has never been seen here.${didYouMean(name, allTools)}`,
    ),
    ...absent.map(
      (name) => `names the agent ${quoted(name)}, which does not exist.${didYouMean(name, known.agents)}`,
    ),
  ];
}
