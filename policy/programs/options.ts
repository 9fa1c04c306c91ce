import type { EffectKind } from "../effects";

/**
 * What an option is: a `flag`; one whose value is `text`, or a path to `read` or `write`;
 * or one with an effect of its own, which takes a value if its name is listed with a closing `=`.
 * A closing `=?` marks a short option whose value is optional, and so is the rest of its word.
 */
type Role = "flag" | "text" | EffectKind;

export interface Syntax {
  /** Option names, a space apart, by role. Any other option is taken for a flag. */
  options?: Partial<Record<Role, string>>;
  /** Set to ask about any option that is not listed. */
  strict?: true;
  /** Set for a program that takes no abbreviations of long options. */
  exact?: true;
  /** Set when all from the first operand on belongs to a subcommand or another program. */
  stopsAtOperand?: true;
}

export interface Option {
  /** In full, however it was abbreviated or clustered. */
  name: string;
  role: Role | "unlisted";
  value?: string;
  /** Set when its value is a word of its own, after an operand. */
  late?: boolean;
}

interface Known {
  role: Role;
  takesValue: boolean;
  mayTakeValue: boolean;
}

const tables = new WeakMap<Syntax, Map<string, Known>>();

function tableOf(syntax: Syntax): Map<string, Known> {
  let table = tables.get(syntax);
  if (table) return table;
  tables.set(syntax, (table = new Map()));
  for (const [role, names] of Object.entries(syntax.options ?? {}) as [Role, string][]) {
    for (const name of names.trim().split(/\s+/)) {
      const takesValue = name.endsWith("=") || role === "text" || role === "read" || role === "write";
      table.set(name.replace(/=\??$/, ""), { role, takesValue, mayTakeValue: name.endsWith("=?") });
    }
  }
  return table;
}

/** A program's arguments, read as getopt would: clusters, attached values, abbreviations and `--`. */
export class Arguments {
  readonly options: Option[] = [];
  readonly operands: string[] = [];
  /** How many operands came before `--`; null when there was none. */
  beforeDashes: number | null = null;
  hasOptionAfterOperand = false;
  private readonly table: Map<string, Known>;
  private next = 0;

  constructor(
    private readonly words: string[],
    private readonly syntax: Syntax,
  ) {
    this.table = tableOf(syntax);
    let optionsEnded = false;
    for (let word = this.take(); word !== undefined; word = this.take()) {
      if (optionsEnded || word === "-" || !word.startsWith("-")) {
        this.operands.push(word);
        optionsEnded ||= syntax.stopsAtOperand === true;
      } else if (word === "--") {
        this.beforeDashes = this.operands.length;
        optionsEnded = true;
      } else {
        this.hasOptionAfterOperand ||= this.operands.length > 0;
        if (word.startsWith("--")) this.readLong(word);
        else this.readCluster(word);
      }
    }
  }

  /** Whether any of these options, a space apart, was given. */
  has(names: string): boolean {
    return this.named(names).length > 0;
  }

  values(names: string): string[] {
    return this.named(names).flatMap(({ value }) => value ?? []);
  }

  named(names: string): Option[] {
    if (this.options.length === 0) return [];
    const wanted = names.split(" ");
    return this.options.filter(({ name }) => wanted.includes(name));
  }

  isListed(name: string): boolean {
    return this.table.has(name);
  }

  private take(): string | undefined {
    return this.words[this.next++];
  }

  private readLong(word: string): void {
    const equals = word.indexOf("=");
    const written = equals === -1 ? word : word.slice(0, equals);
    const attached = equals === -1 ? undefined : word.slice(equals + 1);
    const names = this.table.has(written) || this.syntax.exact ? [written] : this.completions(written);
    for (const name of names) {
      const known = this.table.get(name);
      if (!known?.takesValue || attached !== undefined)
        this.options.push({ name, role: known?.role ?? "unlisted", value: attached });
      else if (name === written || (this.syntax.strict && names.length === 1))
        this.addWithNextWord(name, known.role);
      // It may be a flag that is not listed, so there is no telling whose the next word is.
      else this.options.push({ name: written, role: "unknown_option" });
    }
  }

  private completions(written: string): string[] {
    const names = [...this.table.keys()].filter((name) => name.startsWith(written));
    return names.length > 0 ? names : [written];
  }

  private readCluster(word: string): void {
    for (let at = 1; at < word.length; at++) {
      const name = `-${word[at]}`;
      const known = this.table.get(name);
      if (known?.mayTakeValue) return void this.options.push({ name, role: known.role });
      if (!known?.takesValue) this.options.push({ name, role: known?.role ?? "unlisted" });
      else if (at === word.length - 1) return this.addWithNextWord(name, known.role);
      else return void this.options.push({ name, role: known.role, value: word.slice(at + 1) });
    }
  }

  private addWithNextWord(name: string, role: Role): void {
    this.options.push({ name, role, value: this.take(), late: this.operands.length > 0 });
  }
}
