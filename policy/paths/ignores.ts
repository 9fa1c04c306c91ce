import { expandBraces } from "./braces";
import type { Descendant } from "./descend";
import type { Disk } from "./disk";
import { baseName, childOf, parentOf } from "./names";
import { Repository } from "./repository";
import { isOrdinaryPattern, type Matcher, nameMatcher, pathMatcher } from "./wildcard";

/** A line of an ignore file, or a `--glob`, which has the same syntax. */
export interface IgnoreRule {
  negated: boolean;
  foldersOnly: boolean;
  matches: Matcher;
}

/** Null for a pattern that cannot be matched here as ripgrep would match it. */
export function parseRule(line: string): IgnoreRule | null {
  const negated = line.startsWith("!");
  const trimmed = (line.endsWith("\\ ") ? line : line.trimEnd()).slice(negated ? 1 : 0);
  const foldersOnly = trimmed.endsWith("/");
  const pattern = foldersOnly ? trimmed.slice(0, -1) : trimmed;
  // Unlike a shell, ripgrep takes `{a}` as a group of one, and has no sequences or named classes.
  const choices =
    /\{[^,}]*\}|\[:/.test(pattern) || !isOrdinaryPattern(pattern) ? null : expandBraces(pattern);
  if (!choices || choices.length > 64) return null;
  const anchored = pattern.includes("/");
  const matchers = choices.map((choice) =>
    anchored ? pathMatcher(choice.replace(/^\//, "")) : nameMatcher(choice),
  );
  return {
    negated,
    foldersOnly,
    matches: (path) => {
      const text = anchored ? path : baseName(path);
      return matchers.some((matcher) => matcher(text));
    },
  };
}

export function lastMatch(rules: IgnoreRule[], path: string, isFolder: boolean): IgnoreRule | undefined {
  return rules.findLast(({ foldersOnly, matches }) => (isFolder || !foldersOnly) && matches(path));
}

const GIT_IGNORE_FILES = [".gitignore", ".git/info/exclude"];
/** Strongest first. Among files of one name, the nearest wins. */
const IGNORE_FILES = [".rgignore", ".ignore", ...GIT_IGNORE_FILES];
const KEEP_ALL: IgnoreRule = { negated: true, foldersOnly: false, matches: () => true };

interface Layer {
  folder: string;
  file: string;
  rules: IgnoreRule[];
}

/** Whether git ignores a real path, or a folder above it, and tracks nothing there. */
export function isIgnoredByGit(disk: Disk, path: string): boolean {
  const repository = Repository.around(disk, parentOf(path));
  if (!repository || path === repository.top) return false;
  const ignoreFiles = new IgnoreFiles(disk, GIT_IGNORE_FILES);
  for (let at = path; at !== repository.top; at = parentOf(at)) {
    const entry = { parent: parentOf(at), name: baseName(at), kind: disk.kind(at) ?? "directory" };
    if (ignoreFiles.verdictOn(entry) === "ignored") return !repository.mayTrack(path);
  }
  return false;
}

/** The ignore files that ripgrep, or git, would obey. */
export class IgnoreFiles {
  private readonly layers = new Map<string, Layer[]>();

  constructor(
    private readonly disk: Disk,
    private readonly names = IGNORE_FILES,
  ) {}

  /** `kept` is a `!` line, which makes ripgrep search even a hidden file. */
  verdictOn({ parent, name, kind }: Pick<Descendant, "parent" | "name" | "kind">): "ignored" | "kept" | null {
    const path = childOf(parent, name);
    for (const { folder, rules } of this.layersOf(parent)) {
      this.disk.budget.spend(rules.length / 64);
      const rule = lastMatch(rules, path.slice(folder.length + 1), kind === "directory");
      if (rule) return rule.negated ? "kept" : "ignored";
    }
    return null;
  }

  private layersOf(folder: string): Layer[] {
    let layers = this.layers.get(folder);
    if (!layers) this.layers.set(folder, (layers = this.load(folder)));
    return layers;
  }

  private load(folder: string): Layer[] {
    const top = this.disk.roots.of(folder)?.folder ?? Repository.around(this.disk, folder)?.top ?? folder;
    const names = this.disk.list(folder).map(({ name }) => name);
    const above = folder === top ? [] : this.layersOf(parentOf(folder));
    const inherited = names.includes(".git") ? above.filter(({ file }) => !file.startsWith(".git")) : above;
    const own = this.names
      .filter((file) => names.includes(file.split("/")[0] ?? file))
      .filter((file) => file !== ".gitignore" || this.isInRepository(folder))
      .map((file) => ({ folder, file, rules: this.rulesIn(childOf(folder, file)) }));
    return [...own, ...inherited].sort((a, b) => IGNORE_FILES.indexOf(a.file) - IGNORE_FILES.indexOf(b.file));
  }

  private rulesIn(path: string): IgnoreRule[] {
    if (this.disk.isWritten(path)) return [KEEP_ALL];
    const text = this.disk.files.readText(path);
    if (text === null) return this.disk.kind(path) === "file" ? [KEEP_ALL] : [];
    const lines = text.split("\n").filter((line) => line.trim() !== "" && !line.startsWith("#"));
    this.disk.budget.spend(lines.length);
    return lines.flatMap((line) => parseRule(line) ?? (line.startsWith("!") ? [KEEP_ALL] : []));
  }

  private isInRepository(folder: string): boolean {
    return (
      this.disk.kind(childOf(folder, ".git")) !== null ||
      (folder !== "/" && this.isInRepository(parentOf(folder)))
    );
  }
}
