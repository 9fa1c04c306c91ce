import { stripVTControlCharacters, styleText } from "node:util";

type Style = Parameters<typeof styleText>[0];

const MARGIN = "   ";
const hasColors = process.stdout.isTTY && process.stdout.hasColors();
const width = Math.max(40, Math.min(process.stdout.columns || 80, 100) - MARGIN.length - 1);

export function styled(style: Style, text: string): string {
  return hasColors ? styleText(style, text) : text;
}

export function dim(text: string): string {
  return styled("dim", text);
}

export function say(...lines: string[]): void {
  console.log(lines.map((line) => line && MARGIN + line).join("\n"));
}

export function prompt(text: string): void {
  process.stdout.write(MARGIN + text);
}

export function heading(mark: string | number, title: string): void {
  console.log(`\n${styled(["bold", "cyan"], `${mark}`.padEnd(MARGIN.length))}${styled("bold", title)}\n`);
}

/** Breaks plain text at spaces, so that it fits beside a prefix of this length. */
export function wrap(text: string, prefixLength: number = 0): string[] {
  const room = width - prefixLength;
  const piece = new RegExp(`.{1,${room}}(?= |$)|.{${room}}`, "g");
  return text
    .split("\n")
    .flatMap(
      (line) => line.match(piece)?.map((part, place) => (place > 0 ? part.trimStart() : part)) ?? [""],
    );
}

/** What a tool printed, or the model was told. */
export function quote(text: string): void {
  say(...wrap(text, 4).map((line) => `  ${dim(`│ ${line}`.trimEnd())}`));
}

function padded(text: string, length: number): string {
  return text + " ".repeat(Math.max(0, length - stripVTControlCharacters(text).length));
}

/** Lines up rows of cells in columns. */
export function columns(rows: string[][]): string[] {
  const lengthOf = (column: number) =>
    Math.max(...rows.map((row) => stripVTControlCharacters(row[column] ?? "").length));
  return rows.map((row) =>
    row
      .map((cell, column) => padded(cell, lengthOf(column)))
      .join("  ")
      .trimEnd(),
  );
}

export function box(title: string, lines: string[]): void {
  const edge = (text: string) => styled("yellow", text);
  say(
    edge(`╭─ ${title} `.padEnd(width - 1, "─") + "╮"),
    ...lines.map((line) => `${edge("│")} ${padded(line, width - 4)} ${edge("│")}`),
    edge("╰".padEnd(width - 1, "─") + "╯"),
  );
}
