import { UNKNOWN } from "../inspector";
import { judgeRecursiveDelete } from "./changes";
import { byName, orHere, type Run } from "./program";

type Primary = "flag" | "text" | "read" | "write" | "write_format" | "delete" | "execute" | "list";

const PRIMARIES = byName<Primary>({
  "( ) ! , -a -and -o -or -not -true -false -print -print0 -ls -prune -quit -empty -depth -d -xdev -mount":
    "flag",
  "-readable -writable -executable -nouser -nogroup -noleaf -daystart -follow -warn -nowarn": "flag",
  "-ignore_readdir_race -noignore_readdir_race -help --help -version --version": "flag",
  "-name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -lname -ilname -type -xtype":
    "text",
  "-maxdepth -mindepth -size -perm -user -group -uid -gid -links -inum -fstype -printf -used": "text",
  "-mtime -atime -ctime -Btime -mmin -amin -cmin -Bmin -newermt -newerat -newerct -newerBt": "text",
  "-newer -anewer -cnewer -mnewer -Bnewer -samefile": "read",
  "-fprint -fprint0 -fls": "write",
  "-fprintf": "write_format",
  "-delete": "delete",
  "-exec -execdir -ok -okdir": "execute",
  "-files0-from": "list",
});

/** It lists names and opens no file, so only its starting points, its actions and following symlinks count. */
export function find([, ...words]: string[], run: Run): void {
  const { inspector } = run;
  let at = 0;
  while (/^-([HLPEXsx]+|O\d|-)$/.test(words[at] ?? "")) at++;
  const followsLinks = words.slice(0, at).some((word) => word.includes("L")) || words.includes("-follow");
  const roots: string[] = [];
  while (at < words.length && !/^(-.|[(!]$)/s.test(words[at] ?? "")) roots.push(words[at++] ?? "");
  for (const root of orHere(roots)) {
    if (followsLinks) inspector.listThroughLinks(root);
    else inspector.read(root);
  }
  while (at < words.length) at = judgePrimary(words, at, run);
  const deletes = inspector.effects.some(
    ({ kind, subject }) => kind === "writing_option" && subject === "-delete",
  );
  if (deletes) for (const root of orHere(roots)) judgeRecursiveDelete(root, inspector);
}

/** Judges the primary at an index, and gives the index of the next. */
function judgePrimary(words: string[], at: number, run: Run): number {
  const { inspector } = run;
  const [name = "", value = ""] = [words[at], words[at + 1]];
  const primary = PRIMARIES.get(name);
  switch (primary) {
    case "flag":
      return at + 1;
    case "text":
      return at + 2;
    case "read":
      inspector.read(value);
      return at + 2;
    case "write":
    case "write_format":
      inspector.output(value);
      return at + (primary === "write" ? 2 : 3);
    case "list":
      inspector.note("listed_paths", name);
      return at + 2;
    case "execute": {
      let end = at + 1;
      while (end < words.length && words[end] !== ";" && words[end] !== "+") end++;
      inspector.note("runs_program", name);
      run.start(words.slice(at + 1, end).map((word) => (word.includes("{}") ? UNKNOWN + word : word)));
      return end + 1;
    }
    default:
      inspector.note(primary === "delete" ? "writing_option" : "unknown_option", name);
      return at + 1;
  }
}
