import { dirname, join } from "node:path";
import { isObject, parseJson } from "../http";
import { readIfPresent } from "../private-files";
import { findProgram } from "../walls/programs";
import { realPathOf } from "../walls/context";

/** The version of a program on `PATH` that came from npm. Asking the program itself can take seconds. */
export function versionOfPackage(program: string, name: string): string | undefined {
  const script = realPathOf(findProgram(program, process.env, []) ?? "");
  const manifest = script && parseJson(readIfPresent(join(dirname(script), "../package.json")) ?? "");
  return isObject(manifest) && manifest.name === name ? String(manifest.version) : undefined;
}
