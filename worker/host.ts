import type { Logger } from "pino";

/** What all of a worker's turns share. Its paths are absolute. */
export interface Host {
  serverUrl: string;
  workspacesDir: string;
  secretsDir?: string;
  privateFolders: string[];
  log: Logger;
}
