import { join } from "node:path";

export function embeddedFolder(dataDir: string): string {
  return join(dataDir, "database");
}

/** While this file exists the embedded database stays shut: two live copies could each start the same call. */
export function movedMarker(dataDir: string): string {
  return join(dataDir, "moved-to-postgres");
}
