import type { Redirect, Redirection } from "unbash";
import { NULL_DEVICE } from "../inspector";
import { expandHereDocument, expandText, expandWord, type WordContext } from "./words";
import { zshRedirectsOtherwise } from "./zsh";

/** Judges a command's redirections, and says whether its standard input is then a pipe or a file. */
export function redirect(
  redirections: readonly Redirection[],
  piped: boolean,
  context: WordContext,
): boolean {
  let hasInput = piped;
  for (const redirection of redirections) {
    const { descriptor, operator } = redirection;
    if (descriptor?.type === "FileDescriptorVariable") context.inspector.note("environment", descriptor.name);
    if (zshRedirectsOtherwise(redirection))
      context.inspector.note("unknown_syntax", `${operator} as zsh reads it`);
    const givesInput = apply(redirection, context);
    const replacesInput = descriptor
      ? "value" in descriptor && descriptor.value === 0
      : operator.startsWith("<");
    if (replacesInput) hasInput = givesInput;
  }
  return hasInput;
}

/** Whether a redirection can fail, in which case its command does not run. */
export function mayFail(redirection: Redirection): boolean {
  if (redirection.type !== "Redirect") return false;
  const target = redirection.target?.text;
  return target !== NULL_DEVICE && !(redirection.operator === ">&" && target === "1");
}

function apply(redirection: Redirection, context: WordContext): boolean {
  if (redirection.type === "HereDoc") {
    if (!redirection.closing) context.inspector.note("unparsed", "a here-document with no end");
    expandHereDocument(redirection, context);
    return true;
  }
  if (!redirection.target) {
    context.inspector.note("unparsed", "a redirection with no target");
    return false;
  }
  if (redirection.type === "HereString") {
    expandText(redirection.target, context);
    return true;
  }
  const opened = expandWord(redirection.target, context).map((path) => open(redirection, path, context));
  return opened[0] === true;
}

function open({ operator }: Redirect, path: string, { inspector }: WordContext): boolean {
  if (operator === ">&" || operator === "<&") {
    if (/^(\d+-?|-)$/.test(path)) return false;
    // Bash expands the target of `>&` a second time.
    if (!/^[\w./-]+$/.test(path)) inspector.note("unknown_word", path);
  }
  if (/^\/dev\/(tcp|udp)\//.test(path)) inspector.note("network", path);
  if (operator.includes(">")) inspector.output(path);
  const real = operator.startsWith("<") ? inspector.read(path) : null;
  return real !== null && inspector.disk?.kind(real) === "file";
}
