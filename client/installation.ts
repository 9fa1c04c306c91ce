// Where this package's own files are. The hook's bundle is built in another folder, so it is told its `__dirname`.
import { join } from "node:path";

export const COMPILED_FOLDER = join(__dirname, "..");
export const MAIN_SCRIPT = join(COMPILED_FOLDER, "cli/main.js");
export const SHELL_PREFIX = join(COMPILED_FOLDER, "client/walls/shell-prefix.sh");
export const RUN_CONFINED = join(COMPILED_FOLDER, "client/walls/run-confined.sh");
export const PORT_RELAY = join(COMPILED_FOLDER, "client/walls/port-relay.js");
