// Which folder to suggest for paths outside the workspace.
import { baseName, isWithin, parentOf } from "../paths/names";
import type { Folder } from "./allowance";

/** Each holds much besides the work at hand, so only something inside it is suggested. */
const TOO_WIDE =
  /^(~|~\/(\.[^/.]+|documents|desktop|downloads|library|pictures|go|src|code|work|wks|workspaces?|projects|dev|git|repos|repositories)|~\/(\.local|library)\/[^/]+|\/[^/]*|\/(var|usr|mnt|media|volumes|private)\/[^/]+)$/i;
/** The system's own state, and other people's homes. */
const NEVER =
  /^(\/private)?\/(proc|sys|dev|run|var\/run|etc|root|home|users)(\/|$)|^~\/\.[^/]*(history|rc|profile)/i;
/** What is written there is later run, or read as settings. */
const NEVER_WRITTEN = /^~\/(\.|library\/|(go\/)?bin(\/|$))|^\/(?!(private\/)?tmp\/)/i;

/** A path as a rules file spells it. */
export function fromHome(path: string, home: string): string {
  return home !== "/" && isWithin(path, home) ? `~${path.slice(home.length)}` : path;
}

/** The widest folder that may be suggested for a path: the paths of one session under it are taken together. */
export function widestFolder({ access, path }: Folder): string | null {
  if (NEVER.test(path) || TOO_WIDE.test(path) || (access === "write" && NEVER_WRITTEN.test(path)))
    return null;
  const isFile = /.\.\w+$/.test(baseName(path));
  let widest = path;
  const mayWiden = (): boolean => widest.split("/").length > 3 || (isFile && widest === path);
  while (mayWiden() && !TOO_WIDE.test(parentOf(widest))) widest = parentOf(widest);
  return widest;
}

/** The narrowest folder that holds both. */
export function commonFolder(left: string, right: string): string {
  let folder = left;
  while (!isWithin(right, folder) && folder !== "/") folder = parentOf(folder);
  return folder;
}
