import { clip } from "../../policy";

const MAX_COMMITS = 100;
const MAX_FILES = 500;
const MAX_TEXT_LENGTH = 300;
const CHANGES: Record<string, string> = { A: "added", D: "deleted" };

type Git = (...args: string[]) => Promise<string>;

interface ChangedFile {
  path: string;
  change: string;
  additions: number | null;
  deletions: number | null;
}

export interface Checkpoint {
  git_commit: string;
  commits: { hash: string; subject: string; author: string }[];
  commit_count: number;
  files: ChangedFile[];
  file_count: number;
}

/** What a commit adds to HEAD. */
export async function describeChanges(git: Git, commit: string): Promise<Checkpoint> {
  const [log, count, files] = await Promise.all([
    git("log", "-z", `--max-count=${MAX_COMMITS}`, "--format=%H%n%an%n%s", `HEAD..${commit}`),
    git("rev-list", "--count", `HEAD..${commit}`),
    changedFiles(git, commit),
  ]);
  const commits = fields(log).map((entry) => {
    const [hash = "", author = "", subject = ""] = entry.split("\n").map(shortened);
    return { hash, subject, author };
  });
  return {
    git_commit: commit,
    commits,
    commit_count: Number(count),
    files: files.slice(0, MAX_FILES).map((file) => ({ ...file, path: shortened(file.path) })),
    file_count: files.length,
  };
}

async function changedFiles(git: Git, commit: string): Promise<ChangedFile[]> {
  const diff = (format: string) => git("diff-tree", "-r", "-z", format, "HEAD", commit).then(fields);
  const [statuses, counts, touched] = await Promise.all([
    diff("--name-status"),
    diff("--numstat"),
    git("log", "-z", "-m", "--no-renames", "--format=", "--name-only", `HEAD..${commit}`).then(fields),
  ]);
  const files = counts.map((entry, index): ChangedFile => {
    const [additions = null, deletions = null] = entry
      .split("\t", 2)
      .map((n) => (n === "-" ? null : Number(n)));
    const [status = "", path = ""] = statuses.slice(2 * index, 2 * index + 2);
    return { path, change: CHANGES[status] ?? "modified", additions, deletions };
  });
  // A secret that one commit adds and the next removes is in no diff, and would still be published.
  const reverted = new Set(touched);
  for (const { path } of files) reverted.delete(path);
  return [
    ...files,
    ...[...reverted].map((path) => ({ path, change: "reverted", additions: null, deletions: null })),
  ];
}

function fields(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

function shortened(text: string): string {
  return clip(text, MAX_TEXT_LENGTH);
}
