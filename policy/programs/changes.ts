import { baseName, childOf } from "../paths/names";
import type { Site } from "../site";
import type { Arguments } from "./options";
import type { Family, Run } from "./program";

/** What judging and recording one copied file takes from the budget. */
const WRITE_COST = 6;

/** Programs that make, move and remove files. Their odder options (backups, links) are not listed, and ask. */
export const CHANGES: Family = {
  mkdir: {
    options: { flag: "-p --parents -v --verbose", text: "-m --mode" },
    strict: true,
    operands: ({ operands }, { site }) => operands.forEach((path) => makeFolder(path, site)),
  },
  touch: {
    always: "file_change",
    options: { flag: "-a -c --no-create -m -h", text: "-d --date -t", read: "-r --reference" },
    strict: true,
    operands: ({ operands }, { site }) => operands.forEach((path) => site.write(path)),
  },
  "rm rmdir": {
    always: "file_change",
    options: {
      flag: "-r -R --recursive -f --force -d --dir -i -I -v --verbose -p --parents --ignore-fail-on-non-empty",
    },
    strict: true,
    operands: (args, { site }) =>
      args.operands.forEach((path) => remove(path, args.has("-r -R --recursive"), site)),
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
function makeFolder(path: string, site: Site): void {
  site.write(path, "directory");
  for (const detour of [...path.matchAll(/\/\.\.(?=\/|$)/g)].slice(0, 32)) {
    const passed = path.slice(0, detour.index);
    const real = site.locate(passed);
    if (real !== null && !site.disk?.mayExist(real)) site.write(passed, "directory");
  }
}

function remove(path: string, recursive: boolean, site: Site): void {
  const root = site.write(path);
  if (site.disk) site.disk.mayHaveLostFiles = true;
  if (root === null) return;
  if (recursive) site.descend(root, {}, ({ real, kind }) => site.judge(real, "write", kind));
  // What takes a symlink's place is no longer where the link led.
  if (isSymlink(path, site)) site.disk?.noteRelinked(placeOf(path, site));
}

/** Judges `cp` or `mv`: each source, all under it, and each path that they would land on. */
function transfer(args: Arguments, { site }: Run, moves: boolean): void {
  const sources = [...args.operands];
  const target = args.values("-t --target-directory").at(-1) ?? sources.pop();
  if (target === undefined) return;
  const followsLinks = args.has("-L --dereference");
  for (const source of sources) {
    let carriesLink = isSymlink(source, site);
    const landings = landingsOf(source, target, args, site);
    const files: { relative: string; kind: "file" | "directory" }[] = [];
    site.walk(source, { followsLinks }, ({ real, relative, kind }) => {
      site.disk?.budget.spend(landings.length * WRITE_COST);
      carriesLink ||= kind === "symlink";
      if (kind !== "symlink") site.judge(real, "read", kind);
      files.push({ relative, kind: kind === "directory" ? kind : "file" });
    });
    if (site.effects.some(({ kind }) => kind === "too_many_paths")) files.length = 0;
    if (moves) remove(source, true, site);
    const kind = site.disk?.mayBeFolder(site.locate(source) ?? "") ? "directory" : "file";
    const roots = landings.map((landing) => {
      for (const file of files) site.write(childOf(landing, file.relative), file.kind);
      return site.write(landing, kind);
    });
    for (const root of roots) if (carriesLink && root !== null) site.disk?.noteRelinked(root);
  }
}

/** A source lands inside a target that is a folder. Where that may have changed, both readings are judged. */
function landingsOf(source: string, target: string, args: Arguments, site: Site): string[] {
  const real = site.locate(target);
  if (real === null || args.has("-T --no-target-directory") || !site.disk?.mayBeFolder(real)) return [target];
  const inside = childOf(target, baseName(source.replace(/\/+$/, "")));
  const isSure = site.disk.kind(real) === "directory" && !site.disk.mayHaveLostFiles;
  // On macOS, `cp -R folder/ target` copies what is in the folder.
  return isSure && !source.endsWith("/") ? [inside] : [inside, target];
}

/** Where the last segment of a path lies, without following it. */
function placeOf(path: string, site: Site): string {
  const name = baseName(path);
  return childOf(site.locate(path.slice(0, path.length - name.length) || ".") ?? "/", name);
}

function isSymlink(path: string, site: Site): boolean {
  return site.locate(path) !== null && site.disk?.kind(placeOf(path.replace(/\/+$/, ""), site)) === "symlink";
}
