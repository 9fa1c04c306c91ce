import type { Inspector } from "../inspector";
import { type Description, readEach } from "./program";

export const sed: Description = {
  options: {
    flag: `-n --quiet --silent -E -r --regexp-extended -s --separate -u --unbuffered -z --null-data -b --binary
      --posix --debug --sandbox --follow-symlinks --help --version`,
    text: "-e --expression --line-length",
    unknown_option: "-f= --file=",
    in_place_edit: "-i -I --in-place",
  },
  strict: true,
  operands(args, { inspector }) {
    const inPlace = args.has("-i -I --in-place");
    // On macOS the suffix of `-i` is a word of its own, and is usually empty.
    const operands = args.operands.slice(inPlace && args.operands[0] === "" ? 1 : 0);
    const scripts = args.has("-e --expression -f --file")
      ? args.values("-e --expression")
      : operands.splice(0, 1);
    new Script(scripts.join("\n"), inspector).judge();
    readEach(operands, inspector);
    if (inPlace) for (const path of operands) inspector.write(path);
    // macOS takes the first operand for the script even when an `-e` follows it.
    if (args.named("-e").some(({ late }) => late)) inspector.note("unknown_option", "-e after an operand");
  },
};

const SEPARATORS = /[\s;]*/y;
const SPACES = /[ \t]*/y;
const LINE_ADDRESS = /\d+(~\d+)?|[+~]\d+|\$/y;
const REST_OF_LINE = /[^\n]*/y;
const TEXT = /(\\.|[^\\\n])*\\?/sy;
const LABEL = /[ \t]*[^\s;}]*/y;
const BRACKET = /\[\^?\]?(\[:\w+:\]|\[(?![:.=])|[^[\]\n])*\]/y;

/** Reads a sed script for the commands that reach beyond its input and output. */
class Script {
  private at = 0;

  constructor(
    private readonly source: string,
    private readonly inspector: Inspector,
  ) {}

  judge(): void {
    for (this.skip(SEPARATORS); this.at < this.source.length; this.skip(SEPARATORS)) {
      const start = this.at;
      if (!this.command()) return this.inspector.note("unknown_syntax", this.source.slice(start));
    }
  }

  private command(): boolean {
    if (!this.address() || (this.skip(/[ \t]*,[ \t]*/y) !== "" && !this.address())) return false;
    this.skip(/[ \t!]*/y);
    const name = this.source[this.at++] ?? " ";
    if ("{}=dDFgGhHnNpPxz".includes(name)) return true;
    if ("lqQ".includes(name)) this.skip(/[ \t]*\d*/y);
    // Some versions of sed take a `#` for part of the label, and others for a comment.
    else if (":btTv".includes(name)) return !this.skip(LABEL).includes("#");
    else if ("aic".includes(name)) this.skip(TEXT);
    else if (name === "#") this.skip(REST_OF_LINE);
    else if ("rR".includes(name)) this.readFile();
    else if ("wW".includes(name)) this.writeFile();
    else if (name === "e") this.inspector.note("runs_program", `e${this.skip(REST_OF_LINE)}`);
    else if (name === "s") return this.substitution();
    else if (name === "y") return this.pair(false);
    else return false;
    return true;
  }

  private address(): boolean {
    const opener = this.source[this.at];
    if (opener !== "/" && opener !== "\\") {
      this.skip(LINE_ADDRESS);
      return true;
    }
    if (opener === "\\") this.at++;
    const closed = this.until(this.source[this.at++], true);
    this.skip(/([ \t]*[IM])*/y);
    return closed;
  }

  private substitution(): boolean {
    if (!this.pair(true)) return false;
    if (this.skip(/[gpiImMe\d \t]*/y).includes("e")) this.inspector.note("runs_program", "s///e");
    if (this.skip(/w/y)) this.writeFile();
    return true;
  }

  private pair(firstIsPattern: boolean): boolean {
    const delimiter = this.source[this.at++];
    return this.until(delimiter, firstIsPattern) && this.until(delimiter, false);
  }

  /** Moves past the closing delimiter, which in a pattern does not count inside brackets. */
  private until(delimiter: string | undefined, isPattern: boolean): boolean {
    if (delimiter === undefined || /[\\\n[\]]/.test(delimiter)) return false;
    while (this.at < this.source.length) {
      const character = this.source[this.at];
      if (isPattern && character === "[") {
        if (this.skip(BRACKET) === "") return false;
        continue;
      }
      this.at += character === "\\" ? 2 : 1;
      if (character === delimiter) return true;
      if (character === "\n") return false;
    }
    return false;
  }

  private readFile(): void {
    const path = this.fileName();
    if (path !== "/dev/stdin") this.inspector.read(path);
  }

  private writeFile(): void {
    const path = this.fileName();
    if (path !== "/dev/stdout" && path !== "/dev/stderr") this.inspector.output(path);
  }

  private fileName(): string {
    this.skip(SPACES);
    const path = this.skip(REST_OF_LINE);
    // sed skips other white space before the name too, which would hide a leading `/` or `..` from us.
    if (/^\s/.test(path)) this.inspector.note("unknown_syntax", path);
    return path;
  }

  private skip(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const text = pattern.exec(this.source)?.[0] ?? "";
    this.at += text.length;
    return text;
  }
}
