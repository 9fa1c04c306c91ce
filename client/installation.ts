// Where this package's own files are. The hook's bundle is built in another folder, so it is told its `__dirname`.
import { dirname, join } from "node:path";

export const COMPILED_FOLDER = join(__dirname, "..");
/**
 * The hook's own code and the Node that runs it, which may lie in the workspace. Node also obeys an installed
 * package's `package.json`. In a checkout of Countersign, the rest is source to work on.
 */
export const OWN_CODE = [
  COMPILED_FOLDER.includes("/node_modules/") ? dirname(COMPILED_FOLDER) : COMPILED_FOLDER,
  process.execPath,
];
export const MAIN_SCRIPT = join(COMPILED_FOLDER, "cli/main.js");
export const SHELL_PREFIX = join(COMPILED_FOLDER, "client/walls/shell-prefix.sh");
export const RUN_CONFINED = join(COMPILED_FOLDER, "client/walls/run-confined.sh");
export const PORT_RELAY = join(COMPILED_FOLDER, "client/walls/port-relay.js");
