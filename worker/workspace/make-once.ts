import { existsSync } from "node:fs";
import { mkdtemp, rename, rm } from "node:fs/promises";

/** Fills a draft and renames it, so that neither a crash nor another worker leaves a folder half made. */
export async function makeOnce(folder: string, fill: (draft: string) => Promise<unknown>): Promise<void> {
  if (existsSync(folder)) return;
  const draft = await mkdtemp(`${folder}.draft-`);
  try {
    await fill(draft);
    await rename(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
