import { engines } from "../schema/package";

/** The range is TypeORM's. Earlier releases of each line cannot `require` an ES module, and die with a stack trace. */
export function assertSupportedNode(version: string): void {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  const lines = [...engines.node.matchAll(/(\^|>=)(\d+)\.(\d+)/g)].map(([, sign, first, least]) => ({
    fits: major === Number(first) ? minor >= Number(least) : sign === ">=" && major > Number(first),
    words: sign === "^" ? `${first} (from ${first}.${least})` : `${first}.${least} and later`,
  }));
  if (lines.some(({ fits }) => fits)) return;
  const supported = lines.map(({ words }) => words).join(", ");
  throw new Error(`This is Node ${version}. Countersign runs on Node ${supported}.`);
}
