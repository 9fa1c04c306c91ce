// The effect of each git subcommand whose arguments decide it.
import type { EffectKind } from "../../effects";
import type { Inspector } from "../../inspector";
import type { Arguments } from "../options";
import { orHere } from "../program";

/** With `--no-index` it compares whole folders, tracked or not. */
export function diff(args: Arguments, inspector: Inspector): EffectKind {
  if (args.has("--no-index")) for (const path of args.operands) inspector.search(path, {});
  return "read";
}

/** A strategy that is not built in is a program, `git-merge-NAME`. */
export function merge(args: Arguments): EffectKind {
  const isBuiltIn = (strategy: string): boolean =>
    /^(ort|recursive|resolve|octopus|ours|subtree)$/.test(strategy);
  return args.values("-s --strategy").every(isBuiltIn) ? "repository_write" : "git_program";
}

export function grepPaths(args: Arguments): string[] {
  return args.operands.slice(args.has("-e -f") ? 0 : 1);
}

export function grep(args: Arguments, inspector: Inspector): EffectKind {
  if (!args.has("--no-index --untracked")) return "read";
  // A pathspec with wildcards may match at any depth.
  const roots = orHere(grepPaths(args)).map((path) => (/[*?[:]/.test(path) ? "." : path));
  for (const root of roots) inspector.search(root, { skips: ({ name }) => name === ".git" });
  return "read";
}

export function branch(args: Arguments): EffectKind {
  if (args.has("-D -M -C -f --force")) return "discards_work";
  const changes = args.options.some(({ name }) =>
    /^-([dmcut]|-(del|mov|cop|set-|unset|edit|track).*)$/.test(name),
  );
  const lists =
    args.operands.length === 0 || args.has("-l --list --contains --merged --no-merged --points-at");
  return lists && !changes ? "read" : "repository_write";
}

export function tag(args: Arguments): EffectKind {
  const lists =
    args.operands.length === 0 || args.has("-l --list -n -v --verify --contains --merged --points-at");
  return lists && !args.has("-d --delete") ? "read" : "repository_write";
}

export function config(args: Arguments, inspector: Inspector): EffectKind {
  const [first = "", ...rest] = args.operands;
  const changes = args.options.some(({ name }) => /^-(e$|-(ed|uns|rem|ren|rep|add))/.test(name));
  const asksFor = args.has("-l --list --get --get-all --get-regexp --get-urlmatch --get-color");
  // Git takes no option after the key, so in `git config key value --get` the last word is an operand.
  const isPlain = !changes && !(args.hasOptionAfterOperand && first.includes("."));
  const reads = isPlain && (asksFor || first === "get" || (rest.length === 0 && first !== "edit"));
  for (const path of args.values("-f --file")) inspector[reads ? "read" : "write"](path);
  return reads ? "read" : "git_setting";
}

export function worktree(args: Arguments): EffectKind {
  if (args.operands[0] === "list") return "read";
  return args.operands[0] === "remove" && args.has("-f --force") ? "discards_work" : "repository_write";
}

/** Given paths, it overwrites their changes. Given only a branch, it refuses to. */
export function checkout(args: Arguments, inspector: Inspector): EffectKind {
  const { operands, beforeDashes } = args;
  const [first = ""] = operands;
  const real = inspector.locate(first);
  const isPath =
    /^[.:/]|[*?[]/.test(first) ||
    (real === null ? /\.[a-z]+$|\/$/i.test(first) : inspector.disk?.mayExist(real));
  const paths = operands.slice(beforeDashes ?? (first !== "" && isPath ? 0 : 1));
  for (const path of paths) inspector.judgeName(path, "write");
  return paths.length > 0 ? "discards_work" : "repository_write";
}

export function restore(args: Arguments, inspector: Inspector): EffectKind {
  if (args.has("-S --staged") && !args.has("-W --worktree")) return "repository_write";
  for (const path of args.operands) inspector.judgeName(path, "write");
  return "discards_work";
}
