// Projects commit keys and certificates for their tests, which fail on a stand-in.
import { createHash } from "node:crypto";
import { lstatSync } from "node:fs";
import { relative } from "node:path";
import { type Files, isWithin } from "../../policy";
import type { Survey } from "./survey";

const OF_TESTS = /(^|[/_.-])(tests?|testdata|testing|specs?|e2e|fixtures?|examples?)([_.-][^/]*)?\//;

/**
 * The hidden files that lie in a folder of tests or examples, and whose very content is in git's index. A command can
 * read those from git anyway. It can also write the index, but cannot put there the hash of what it has never seen.
 */
export function fixturesIn({ hidden, checkouts, gitFolders }: Survey, files: Files): string[] {
  const candidates = hidden.filter((path) => {
    const checkout = checkouts.findLast((folder) => isWithin(path, folder));
    return checkout !== undefined && OF_TESTS.test(relative(checkout, path).toLowerCase());
  });
  if (candidates.length === 0) return [];

  const plainFile = (path: string) =>
    (lstatSync(path, { throwIfNoEntry: false })?.isFile() && files.readBytes?.(path)) || null;
  const indexes = gitFolders.flatMap((folder) => plainFile(`${folder}/index`) ?? []);
  return candidates.filter((path) => {
    const content = plainFile(path);
    if (!content) return false;
    const id = createHash("sha1").update(`blob ${content.length}\0`).update(content).digest();
    return indexes.some((index) => index.includes(id));
  });
}
