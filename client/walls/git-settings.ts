// The settings that git finds in a confined command's home folder.
import { join, relative } from "node:path";
import { isWithin } from "../../policy";
import { readIfPresent, writePrivate } from "../private-files";
import type { MountedFolders } from "./mounted-folders";
import { findProgram } from "./programs";
import type { WallsContext } from "./context";
import type { StandIns } from "./stand-ins";

/** The person's identity, and what decides the content of a commit. */
const PASSED = String.raw`^((user|author|committer)\.(name|email)|init\.defaultbranch|filter\.lfs\..*|core\.(autocrlf|eol|hookspath|excludesfile))$`;

type Setting = [key: string, value: string];

/** Git is told that a hidden file is as the index has it, or else ignored. So it never commits a stand-in. */
export function gitSettings(
  context: WallsContext,
  mounted: MountedFolders,
  hidden: string[],
  standIns: StandIns,
): string {
  const personal = personalSettings(context, mounted);
  const patterns = hidden.flatMap((path) => {
    const checkout = mounted.survey.checkouts.findLast((folder) => isWithin(path, folder));
    return checkout === undefined ? [] : [`/${relative(checkout, path).replace(/[\s\\*?[]/g, "?")}`];
  });
  const { home, readText } = context.files;
  const ownIgnores = personal.findLast(([key]) => key === "core.excludesfile")?.[1] ?? "~/.config/git/ignore";
  const ignores = readText(ownIgnores.replace(/^~(?=\/)/, home)) ?? "";
  const settings: Setting[] = [
    ...personal,
    ["core.excludesfile", standIns.withText([ignores, ...patterns, ""].join("\n"))],
    [
      "core.attributesfile",
      standIns.withText(patterns.map((pattern) => `${pattern} filter=hidden\n`).join("")),
    ],
    ["filter.hidden.clean", "git cat-file blob :0:%f"],
    ["filter.hidden.smudge", "cat"],
    ["filter.hidden.required", "true"],
    // It would outlive the command, and be killed with it.
    ["gc.auto", "0"],
    ["maintenance.auto", "false"],
  ];
  return standIns.withText(settings.map(formatted).join(""));
}

/** Only git knows which of its conditional includes hold here. It is asked once in a session. */
function personalSettings(
  { files, env, sessionFolder }: WallsContext,
  { writable }: MountedFolders,
): Setting[] {
  const saved = join(sessionFolder, "git-settings");
  let listed = readIfPresent(saved);
  if (listed === undefined) {
    // Loaded here, since most commands find the saved list, and loading it slows the hook.
    const { spawnSync } = process.getBuiltinModule("node:child_process");
    const git = findProgram("git", env, writable);
    const args = ["config", "--global", "--includes", "--null", "--get-regexp", PASSED];
    listed = git ? (spawnSync(git, args, { cwd: files.workspace, env, encoding: "utf8" }).stdout ?? "") : "";
    writePrivate(saved, listed);
  }
  return listed.split("\0").flatMap((entry): Setting[] => {
    const [key, value] = entry.split("\n");
    return key && value !== undefined ? [[key, value]] : [];
  });
}

function formatted([key, value]: Setting): string {
  const [section, ...rest] = key.split(".");
  const name = rest.pop();
  return `[${section}${rest.length > 0 ? ` "${rest.join(".")}"` : ""}]\n\t${name} = "${value.replace(/["\\]/g, "\\$&")}"\n`;
}
