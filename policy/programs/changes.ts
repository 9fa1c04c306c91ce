import { isIgnoredByGit } from "../paths/ignores";
import { baseName, childOf } from "../paths/names";
import type { Inspector } from "../inspector";
import type { Arguments } from "./options";
import type { Family, Run } from "./program";

/** What judging and recording one copied file takes from the budget. */
const WRITE_COST = 6;

/** Programs that make, move and remove files. Their odder options (backups, links) are not listed, and ask. */
export const CHANGES: Family = {
  mkdir: {
    options: { flag: "-p --parents -v --verbose", text: "-m --mode" },
    strict: true,
    operands: ({ operands }, { inspector }) => operands.forEach((path) => makeFolder(path, inspector)),
  },
  touch: {
    always: "file_change",
    options: { flag: "-a -c --no-create -m -h", text: "-d --date -t", read: "-r --reference" },
    strict: true,
    operands: ({ operands }, { inspector }) => operands.forEach((path) => inspector.write(path)),
  },
  "rm rmdir": {
    always: "file_change",
    options: {
      flag: "-r -R --recursive -f --force -d --dir -i -I -v --verbose -p --parents --ignore-fail-on-non-empty",
    },
    strict: true,
    operands(args, { inspector }) {
      const recursive = args.has("-r -R --recursive");
      for (const path of args.operands) {
        if (recursive) judgeRecursiveDelete(path, inspector);
        remove(path, recursive, inspector);
      }
    },
  },
  cp: {
    always: "file_change",
    options: {
      flag: `-r -R --recursive -a --archive -f --force -i -n --no-clobber -p --preserve -u --update -v --verbose
        -L --dereference -P --no-dereference -T --no-target-directory`,
      text: "-t --target-directory",
    },
    strict: true,
    operands: (args, run) => transfer(args, run, false),
  },
  mv: {
    always: "file_change",
    options: {
      flag: "-f --force -i -n --no-clobber -u --update -v --verbose -T --no-target-directory",
      text: "-t --target-directory",
    },
    strict: true,
    operands: (args, run) => transfer(args, run, true),
  },
};

/** `mkdir -p a/../b` makes `a` on its way. */
function makeFolder(path: string, inspector: Inspector): void {
  inspector.write(path, "directory");
  for (const detour of [...path.matchAll(/\/\.\.(?=\/|$)/g)].slice(0, 32)) {
    const passed = path.slice(0, detour.index);
    const real = inspector.locate(passed);
    if (real !== null && !inspector.disk?.mayExist(real)) inspector.write(passed, "directory");
  }
}

/** Confinement keeps no work from being deleted, so only what git ignores and temporary files go unasked. */
export function judgeRecursiveDelete(path: string, inspector: Inspector): void {
  const { disk } = inspector;
  const real = inspector.locate(path);
  if (!disk || real === null) return inspector.note("recursive_delete", path);
  // Without a closing slash it is a symlink itself that goes, and not what it leads to.
  const place = !path.endsWith("/") && isSymlink(path, inspector) ? placeOf(path, inspector) : real;
  if (!inspector.isTemporary(place) && !isIgnoredByGit(disk, place)) inspector.note("recursive_delete", path);
}

function remove(path: string, recursive: boolean, inspector: Inspector): void {
  const root = inspector.write(path);
  if (inspector.disk) inspector.disk.mayHaveLostFiles = true;
  if (root === null) return;
  if (recursive) inspector.descend(root, {}, ({ real, kind }) => inspector.judge(real, "write", kind));
  // What takes a symlink's place is no longer where the link led.
  if (isSymlink(path, inspector)) inspector.disk?.noteRelinked(placeOf(path, inspector));
}

/** Judges `cp` or `mv`: each source, all under it, and each path that they would land on. */
function transfer(args: Arguments, { inspector }: Run, moves: boolean): void {
  const sources = [...args.operands];
  const target = args.values("-t --target-directory").at(-1) ?? sources.pop();
  if (target === undefined) return;
  const followsLinks = args.has("-L --dereference");
  for (const source of sources) {
    let carriesLink = isSymlink(source, inspector);
    const landings = landingsOf(source, target, args, inspector);
    const files: { relative: string; kind: "file" | "directory" }[] = [];
    inspector.walk(source, { followsLinks }, ({ real, relative, kind }) => {
      inspector.disk?.budget.spend(landings.length * WRITE_COST);
      carriesLink ||= kind === "symlink";
      if (kind !== "symlink") inspector.judge(real, "read", kind);
      files.push({ relative, kind: kind === "directory" ? kind : "file" });
    });
    if (inspector.effects.some(({ kind }) => kind === "too_many_paths")) files.length = 0;
    if (moves) remove(source, true, inspector);
    const kind = inspector.disk?.mayBeFolder(inspector.locate(source) ?? "") ? "directory" : "file";
    const roots = landings.map((landing) => {
      for (const file of files) inspector.write(childOf(landing, file.relative), file.kind);
      return inspector.write(landing, kind);
    });
    for (const root of roots) if (carriesLink && root !== null) inspector.disk?.noteRelinked(root);
  }
}

/** A source lands inside a target that is a folder. Where that may have changed, both readings are judged. */
function landingsOf(source: string, target: string, args: Arguments, inspector: Inspector): string[] {
  const real = inspector.locate(target);
  if (real === null || args.has("-T --no-target-directory") || !inspector.disk?.mayBeFolder(real))
    return [target];
  const inside = childOf(target, baseName(source.replace(/\/+$/, "")));
  const isSure = inspector.disk.kind(real) === "directory" && !inspector.disk.mayHaveLostFiles;
  // On macOS, `cp -R folder/ target` copies what is in the folder.
  return isSure && !source.endsWith("/") ? [inside] : [inside, target];
}

/** Where the last segment of a path lies, without following it. */
function placeOf(path: string, inspector: Inspector): string {
  const name = baseName(path);
  return childOf(inspector.locate(path.slice(0, path.length - name.length) || ".") ?? "/", name);
}

function isSymlink(path: string, inspector: Inspector): boolean {
  return (
    inspector.locate(path) !== null &&
    inspector.disk?.kind(placeOf(path.replace(/\/+$/, ""), inspector)) === "symlink"
  );
}
