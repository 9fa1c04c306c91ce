// The rules that most teams want, written from a form's answers.
import { slugOf } from "../../ui/words";

export const COMPARISONS = {
  ">": "is more than",
  ">=": "is at least",
  "<": "is less than",
  "<=": "is at most",
  "==": "is",
  "!=": "is not",
};

export const BLANK = {
  kind: "command" as Kind,
  command: "",
  tools: [] as string[],
  parameter: "",
  comparison: ">" as keyof typeof COMPARISONS,
  value: "",
  folder: "",
  branches: [] as string[],
  domains: [] as string[],
  calls: "",
  per: "1h",
  by: "workspace",
  then: "ask" as "allow" | "ask" | "deny",
  team: "",
  count: "1",
  escalateTo: "",
  escalateAfter: "5m",
  expires: "",
  reason: "",
  watch: false,
};

export type Answers = typeof BLANK;
export type Faults = Partial<Record<keyof Answers, string | false>>;
export type Kind = "command" | "tool" | "files" | "push" | "addresses" | "rate";

interface Written {
  /** What the rule's id is made from. */
  subject: string;
  fields: { tools?: string[]; when?: string; limit?: object };
  faults: Faults;
}

interface CommonRule {
  label: string;
  /** It only makes sense as a safeguard. */
  neverAllows?: true;
  write: (answers: Answers) => Written;
}

const NUMBER = /^-?(0|[1-9]\d{0,14})(\.\d+)?$/;
const PLAIN_NAME = /^(?!(in|null|true|false)$)[A-Za-z_]\w*$/;

/** JSON's strings and lists of them are CEL's too. */
const literal = (value: string | string[]): string =>
  Array.isArray(value) ? `[${value.map(literal).join(", ")}]` : JSON.stringify(value);

function toolsFault({ tools }: Answers): Faults {
  return { tools: tools.length === 0 && "Name a tool, or * for all." };
}

/** An allow holds to the words' places. A safeguard finds them anywhere, so that an option does not hide them. */
function command({ command, then }: Answers): Written {
  const [program = "", ...words] = command.trim().split(/\s+/);
  const has = (word: string, place: number): string =>
    then === "allow" ? `command.args[${place}] == ${literal(word)}` : `${literal(word)} in command.args`;
  const when = [`command.program == ${literal(program)}`, ...words.map(has)].join(" && ");
  const isPlain = /^[^/]+$/.test(program) && !/[;&|<>$`"'*\\]/.test(command);
  return {
    subject: command,
    fields: { tools: ["Bash"], when },
    faults: { command: !isPlain && "Give a program's name and plain words, such as: terraform destroy" },
  };
}

function tool(answers: Answers): Written {
  const { tools, comparison } = answers;
  const [parameter, value] = [answers.parameter.trim(), answers.value.trim()];
  const path = parameter
    .split(".")
    .map((name) => (PLAIN_NAME.test(name) ? `.${name}` : `[${literal(name)}]`));
  const isExact = comparison === "==" || comparison === "!=";
  const isBare = NUMBER.test(value) || (isExact && ["true", "false"].includes(value));
  const when = `input${path.join("")} ${comparison} ${isBare ? value : literal(value)}`;
  return {
    subject: `${tools[0]} ${parameter}`,
    fields: { tools, when: parameter ? when : undefined },
    faults: {
      ...toolsFault(answers),
      parameter: value !== "" && !parameter && "Name the parameter to compare.",
      value: parameter !== "" && !isExact && !isBare && "Give a number in plain digits, such as 1500 or 0.5.",
    },
  };
}

function files({ folder }: Answers): Written {
  const path = folder.trim().replace(/^\.\/|\/+$/g, "");
  const isInside = `(p.path == ${literal(path)} || p.path.startsWith(${literal(`${path}/`)}))`;
  return {
    subject: `changes to ${path}`,
    fields: { when: `paths.exists(p, p.access == "write" && ${isInside})` },
    faults: {
      folder:
        /^$|^[~/]|[*?\\]|(^|\/)\.\.?(\/|$)/.test(path) &&
        "Give a plain path in the workspace, such as deploy/prod.",
    },
  };
}

function push({ branches }: Answers): Written {
  return {
    subject: `pushes to ${branches[0]}`,
    fields: { when: `push != null && push.branch in ${literal(branches)}` },
    faults: {
      branches:
        (branches.length === 0 || branches.some((name) => /[*\s]/.test(name))) && "Name each branch in full.",
    },
  };
}

function addresses(answers: Answers): Written {
  const domains = answers.domains.map((domain) => domain.replace(/^@/, "").toLowerCase());
  const outside = domains.length > 0 ? ` && !(a.domain in ${literal(domains)})` : "";
  return {
    subject: "unexpected address",
    fields: { tools: answers.tools, when: `addresses.exists(a, a.origin != "request"${outside})` },
    faults: {
      ...toolsFault(answers),
      domains:
        domains.some((domain) => /[\s*@/:]/.test(domain)) && "Give plain domains, such as example.com.",
    },
  };
}

function rate(answers: Answers): Written {
  const { tools, calls, per, by } = answers;
  return {
    subject: `${tools[0]} rate`,
    fields: { tools, limit: { calls: Number(calls), per, by: by === "workspace" ? undefined : by } },
    faults: { ...toolsFault(answers), calls: !/^\d{1,9}$/.test(calls.trim()) && "Give a whole number." },
  };
}

export const COMMON_RULES: Record<Kind, CommonRule> = {
  command: { label: "A shell command", write: command },
  tool: { label: "A tool, or one value of its parameters", write: tool },
  files: { label: "Changes to a file or folder", neverAllows: true, write: files },
  push: { label: "Pushes to a branch", write: push },
  addresses: { label: "An address that the person did not give", neverAllows: true, write: addresses },
  rate: { label: "Too many calls", neverAllows: true, write: rate },
};

function question({ team, count, escalateTo, escalateAfter, expires }: Answers): object {
  return {
    approvers: team ? [{ team, count: count === "1" ? undefined : Number(count) }] : undefined,
    escalate: escalateTo ? { after: escalateAfter, team: escalateTo } : undefined,
    expires: expires || undefined,
  };
}

export function ruleFrom(answers: Answers): { rule: { id: string }; faults: Faults } {
  const { kind, then, reason, watch } = answers;
  const { subject, fields, faults } = COMMON_RULES[kind].write(answers);
  const rule = {
    id: slugOf(`${then} ${subject}`),
    ...fields,
    then,
    ...(then === "ask" && question(answers)),
    reason: reason.trim() || undefined,
    watch: watch || undefined,
  };
  return { rule, faults };
}
