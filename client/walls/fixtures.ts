// Projects commit keys and certificates for their tests, which fail on a stand-in.
import { createHash } from "node:crypto";
import { lstatSync } from "node:fs";
import { relative } from "node:path";
import { type Files, gitFolders, indexedId, isWithin } from "../../policy";
import type { Survey } from "./survey";

const OF_TESTS = /(^|[/_.-])(tests?|testdata|testing|specs?|e2e|fixtures?|examples?)([_.-][^/]*)?\//;
/** Nobody can guess what is in one of these, as they might a password. */
const KEY = /\.(pem|key|p8|p12|pfx|pkcs12|jks|jceks|bks|keystore)$/;

/**
 * The hidden files that lie in a folder of tests or examples, and whose very content is in git's index. A command can
 * read those from git anyway. It can also fill the index with the hashes of guesses, so only the file's own entry
 * counts. For a key any entry does, since builds copy them.
 */
export function fixturesIn(survey: Survey, files: Files): string[] {
  const { hidden, checkouts } = survey;
  const plainFile = (path: string) =>
    (lstatSync(path, { throwIfNoEntry: false })?.isFile() && files.readBytes?.(path)) || null;

  const indexes = new Map<string, Buffer | null>();
  function indexOf(checkout: string): Buffer | null {
    if (!indexes.has(checkout)) {
      const git = gitFolders({ ...files, workspace: checkout });
      const isShown = git !== null && survey.gitFolders.includes(git.own);
      indexes.set(checkout, isShown ? plainFile(`${git.own}/index`) : null);
    }
    return indexes.get(checkout) ?? null;
  }

  return hidden.filter((path) => {
    const checkout = checkouts.findLast((folder) => isWithin(path, folder));
    if (checkout === undefined) return false;
    const name = relative(checkout, path);
    const index = OF_TESTS.test(name.toLowerCase()) && indexOf(checkout);
    const content = index && plainFile(path);
    if (!content) return false;
    const id = createHash("sha1").update(`blob ${content.length}\0`).update(content).digest();
    return KEY.test(name) ? index.includes(id) : indexedId(index, name)?.equals(id);
  });
}
