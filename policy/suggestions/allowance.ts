// One rule or folder that can be added to a team's file. Its id says all of it, so none is ever stored.
import { normalizeHouseCommand } from "../house";
import type { TeamFolders } from "../team-rules/types";
import { quoted } from "../visible";
import { ONE_JOB, SUBCOMMAND } from "./command-names";

export interface AllowRule {
  id: string;
  tools: string[];
  when?: string;
  then: "allow";
  unconfined?: true;
}

export interface Folder {
  access: keyof TeamFolders;
  path: string;
}

export type Allowance = {
  /** Its kind and its subject, such as `command:tracker show` or `read:~/libs`. */
  id: string;
  title: string;
  /** The suggestion that lists it. */
  heading: string;
} & ({ rule: AllowRule; folder?: undefined } | { rule?: undefined; folder: Folder });

type Described = Pick<Allowance, "title" | "heading"> & ({ rule: AllowRule } | { folder: Folder });

export const ANY_REPOSITORY = "*";
export const REPOSITORY = String.raw`[\w{}.-]+/[\w{}.-]+`;
const COMMENT_ROUTES =
  "(issues/[0-9]+/comments|pulls/[0-9]+/comments|(issues|pulls|pulls/[0-9]+)/comments/[0-9]+(/replies)?)";
const MAX_RULE_ID = 56;

/** A CEL string. */
const text = (value: string): string => JSON.stringify(value);
const noArgument = (pattern: string): string => `!command.args.exists(a, a.matches(${text(pattern)}))`;

function allowRule(name: string, tool: string, conditions: string[] = []): AllowRule {
  const id = `allow-${name}`
    .replace(/[^A-Za-z0-9]+/g, "-")
    .slice(0, MAX_RULE_ID)
    .replace(/-$/, "");
  return {
    id,
    tools: [tool],
    ...(conditions.length > 0 && { when: conditions.join(" && ") }),
    then: "allow",
  };
}

function command(subject: string, unconfined: boolean): Described {
  const [program = "", ...args] = normalizeHouseCommand(subject).split(" ");
  const lacksSubcommand = args.length === 0 && !ONE_JOB.test(program);
  const rule = allowRule(subject, "Bash", [
    `command.program == ${text(program)}`,
    ...args.map((word, index) => `command.args[${index}] == ${text(word)}`),
    ...(lacksSubcommand ? [noArgument(String.raw`${SUBCOMMAND.source}|\s`)] : []),
    ...(program === "gh" ? [noArgument("^(-[A-Za-z]*R|--repo|[A-Za-z]+://)")] : []),
  ]);
  const notes = [
    lacksSubcommand && "with no subcommand",
    program === "gh" && "in the session's repository",
    unconfined && "unconfined",
  ];
  return {
    title: [quoted(subject), ...notes].filter(Boolean).join(", "),
    heading: `Run ${quoted(program)}`,
    rule: unconfined ? { ...rule, unconfined } : rule,
  };
}

function comments(repository: string): Described {
  const isAny = repository === ANY_REPOSITORY;
  if (!isAny && !new RegExp(`^${REPOSITORY}$`).test(repository)) throw new Error("It names no repository.");
  const where = isAny ? REPOSITORY : repository.replace(/[{}.]/g, "[$&]");
  const rule = allowRule(`gh-comments-${repository}`, "Bash", [
    'command.program == "gh"',
    'command.args[0] == "api"',
    `command.args[command.args[1] in ["-X", "--method"] ? 3 : 1].matches(${text(`^/?repos/${where}/${COMMENT_ROUTES}$`)})`,
    noArgument("(?i)^(-[a-z]*x=?|--method=)?delete$|^(-[a-z]*h|--header|--hostname)"),
  ]);
  return {
    title: `Comments through \`gh api\`, in ${isAny ? "any repository" : quoted(repository)}, unconfined`,
    heading: "Run `gh`",
    rule: { ...rule, unconfined: true },
  };
}

function tool(name: string): Described {
  if (!/^[\w.-]+$/.test(name)) throw new Error("It names no tool.");
  return {
    title: quoted(name),
    heading: "Use tools that seem only to read",
    rule: allowRule(name.replace(/^mcp__/, ""), name),
  };
}

function push(remote: string): Described {
  if (!/^\w[\w.-]*$/.test(remote)) throw new Error("It names no remote.");
  const conditions = ["push != null", `push.remote == ${text(remote)}`, "!push.forced", "!push.default"];
  return {
    title: `To ${quoted(remote)}, but never by force or to its default branch`,
    heading: "Push a named branch",
    rule: allowRule(`push-${remote}`, "Bash", conditions),
  };
}

function folder(access: Folder["access"], path: string): Described {
  const heading = `${access === "read" ? "Read" : "Write"} outside the workspace`;
  return { title: quoted(path), heading, folder: { access, path } };
}

const KINDS = {
  command: (subject) => command(subject, false),
  unconfined: (subject) => command(subject, true),
  comments,
  tool,
  push,
  read: (path) => folder("read", path),
  write: (path) => folder("write", path),
} satisfies Record<string, (subject: string) => Described>;

export type AllowanceKind = keyof typeof KINDS;

/** Null for an id that stands for none. */
export function allowanceOf(id: string): Allowance | null {
  const [, kind = "", subject = ""] = /^(\w+):(.+)$/.exec(id) ?? [];
  try {
    return Object.hasOwn(KINDS, kind) ? { id, ...KINDS[kind as AllowanceKind](subject) } : null;
  } catch {
    return null;
  }
}
