import { rmSync } from "node:fs";

export default async function () {
  const server = globalThis.sharedServer;
  await server.remove();
  if (process.env.EMPTY_EMBEDDED_DATABASE) rmSync(process.env.EMPTY_EMBEDDED_DATABASE, { recursive: true });
  const faults = server
    .output()
    .split("\n")
    .filter((line) => /^\{"level":[56]0/.test(line));
  if (faults.length > 0) throw new Error(`The shared server logged errors:\n${faults.join("\n")}`);
}
