import { readFileSync } from "node:fs";
import { dirname } from "node:path";

const manifestPath = require.resolve("countersign/package.json");

/** The folder of the installed package, whether this file runs from source or from `dist`. */
export const packageRoot = dirname(manifestPath);
export const { version, engines } = JSON.parse(readFileSync(manifestPath, "utf8")) as {
  version: string;
  engines: { node: string };
};
