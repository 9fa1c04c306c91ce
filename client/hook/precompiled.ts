// The hook starts for every tool call, and loading and compiling it took longer than starting Node. So the
// build bundles it into one file, and stores that file's bytecode beside it.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Script } from "node:vm";
import type * as Hook from "./run";

const BUNDLE = `${__dirname}/bundle.js`;
const BYTECODE = `${__dirname}/bundle.bytecode`;

function compile(cachedData?: Buffer): Script {
  const source = `(function (module, require, __dirname) {${readFileSync(BUNDLE).toString()}\n})`;
  return new Script(source, { filename: BUNDLE, cachedData });
}

/** Under another version of Node than the build's, V8 ignores the bytecode and compiles the source. */
export function loadHook(): typeof Hook {
  const bundle = { exports: {} };
  compile(readFileSync(BYTECODE)).runInThisContext()(bundle, require, dirname(__dirname));
  return bundle.exports as typeof Hook;
}

export async function writeBytecode(): Promise<void> {
  const { setFlagsFromString } = await import("node:v8");
  // V8 would put off each function until its first call. The flag goes back, as bytecode is tied to the flags.
  setFlagsFromString("--no-lazy");
  const script = compile();
  setFlagsFromString("--lazy");
  writeFileSync(BYTECODE, script.createCachedData());
}
