import type { Command, ParsedScript } from "unbash";

/** The value of a substitution that only prints its own text, such as `$(cat <<'EOF' … EOF)`. */
export function printedText({
  script,
  text,
}: {
  script: ParsedScript | undefined;
  text: string;
}): string | undefined {
  const [statement, ...more] = script?.commands ?? [];
  const command = statement?.command;
  if (command?.type !== "Command" || more.length > 0 || statement?.background || !text.startsWith("$("))
    return;
  if (command.prefix.length > 0) return;
  const printed = command.name?.text === "cat" ? hereDocument(command) : quotedArgument(command);
  if (printed === undefined) return;
  let end = printed.length;
  while (printed[end - 1] === "\n") end--;
  return printed.slice(0, end);
}

function hereDocument({ suffix }: Command): string | undefined {
  const [document, ...rest] = suffix.filter((item) => item.type !== "Word" || item.text !== "-");
  if (document?.type !== "HereDoc" || document.descriptor || rest.length > 0) return;
  const { body, delimiter, operator } = document;
  if (body.parts?.some(({ type }) => type !== "Literal")) return;
  const lines = operator === "<<-" ? body.text.replace(/^\t+/gm, "") : body.text;
  return delimiter?.quoted ? lines : lines.replace(/\\([$`\\])|\\\n/g, "$1");
}

/** Shells differ on options and escapes, so the only one taken is `\n` in a format. */
function quotedArgument({ name, suffix: [word, ...rest] }: Command): string | undefined {
  if (word?.type !== "Word" || rest.length > 0 || !/^('[^']*'|"[^"$`]*")$/.test(word.text)) return;
  const argument = word.text.slice(1, -1);
  if (name?.text === "echo") return /^-|\\/.test(argument) ? undefined : argument;
  if (name?.text !== "printf" || /^-|%|\\(?!n)/.test(argument)) return;
  return argument.replaceAll("\\n", "\n");
}
