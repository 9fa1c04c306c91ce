// Looks names up in git's index, in its versions 2 and 3, which store each name whole.

const HEADER_BYTES = 12;
const ID_BYTES = 20;

export function startsEntry(index: Buffer, text: string): boolean {
  return flagsOfFirst(index, text) !== -1;
}

/** The SHA-1 id in the first entry of that name. */
export function indexedId(index: Buffer, name: string): Buffer | null {
  const flags = flagsOfFirst(index, `${name}\0`);
  return flags < ID_BYTES ? null : index.subarray(flags - ID_BYTES, flags);
}

/** An entry's name follows its id, flags with the name's length in 12 bits, and sometimes two more bytes of flags. */
function flagsOfFirst(index: Buffer, text: string): number {
  for (let at = index.indexOf(text, HEADER_BYTES); at !== -1; at = index.indexOf(text, at + 1)) {
    const length = index.indexOf(0, at) - at;
    const flags = [at - 2, at - 4].find((offset) => (index.readUInt16BE(offset) & 0xfff) === length);
    if (flags !== undefined) return flags;
  }
  return -1;
}
