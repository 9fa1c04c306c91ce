// Only Codex knows which hooks it has loaded and trusts. Its app server tells, over JSON Lines.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { isObject, type JsonObject, parseJson } from "../../http";

const PATIENCE_MS = 20_000;

/** The hooks that Codex finds from a folder. Null if it cannot be asked. */
export async function listedHooks(folder: string, env = process.env): Promise<JsonObject[] | null> {
  const codex = spawn("codex", ["app-server"], {
    env,
    stdio: ["pipe", "pipe", "ignore"],
    timeout: PATIENCE_MS,
  });
  // Either ends its output too.
  for (const source of [codex, codex.stdin]) source.on("error", () => {});
  const send = (message: object) => codex.stdin.write(`${JSON.stringify(message)}\n`);
  try {
    send({ id: 1, method: "initialize", params: { clientInfo: { name: "countersign", version: "1" } } });
    for await (const line of createInterface(codex.stdout)) {
      const message = parseJson(line);
      if (!isObject(message)) continue;
      if (message.id === 1) {
        send({ method: "initialized" });
        send({ id: 2, method: "hooks/list", params: { cwds: [folder] } });
      }
      if (message.id === 2) {
        const result = message.result as { data?: { hooks: JsonObject[] }[] } | undefined;
        return result?.data?.[0]?.hooks ?? null;
      }
    }
    return null;
  } finally {
    codex.stdin.end();
    codex.kill();
  }
}
