// The patch format of OpenAI's models, which several coding agents apply. Only its headers name files.

export interface PatchedFile {
  path: string;
  /** A file that is deleted or moved is gone afterwards. */
  isRemoved: boolean;
}

/** Looser than any agent's own parser, so that it misses no line which one of them takes for a header. */
const HEADER = /^[\s\x85]*\*\*\*\s*(Add File|Update File|Delete File|Move to)\s*: ?(.*)$/is;

export function filesInPatch(patch: string): PatchedFile[] {
  const headers = patch.split(/\r?\n/).flatMap((line) => {
    const [, action, path = ""] = HEADER.exec(line) ?? [];
    return action ? [{ action: action.toLowerCase(), path: path.replaceAll("\x85", " ") }] : [];
  });
  return headers.map(({ action, path }, index) => ({
    path,
    isRemoved: action === "delete file" || headers[index + 1]?.action === "move to",
  }));
}
