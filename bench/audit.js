// Times sealing and verifying the audit log against writing it, on an embedded store of its own.
// Run `npm run build` first.
const { randomBytes, randomUUID } = require("node:crypto");
const { mkdtempSync, rmSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { automaticActor } = require("../dist/schema");
const { openStore } = require("../dist/store");
const { EMPTY_CHAIN } = require("../dist/subgraphs/access-control/audit/chain");
const { recordAudit } = require("../dist/subgraphs/access-control/audit/record");
const { sealAll } = require("../dist/subgraphs/access-control/audit/seal");
const { checkStretch } = require("../dist/subgraphs/access-control/audit/verify");

const ENTRIES = 20_000;
const workspaceId = randomUUID();
const sessionId = randomUUID();

async function write(store) {
  for (let n = 0; n < ENTRIES; n++) {
    const actor = automaticActor("runner", sessionId);
    const detail = { tool: "Bash", inputDigest: randomBytes(32).toString("hex") };
    const entry = { workspaceId, sessionId, callId: randomUUID(), action: "call_started", actor, detail };
    await store.transaction((tx) => recordAudit(tx, entry));
  }
}

async function verify(store) {
  let check = { ...EMPTY_CHAIN, more: true };
  while (check.more) check = await checkStretch(store, workspaceId, check, []);
  if (check.length !== ENTRIES) throw new Error(`Only ${check.length} entries hold.`);
}

async function main() {
  const dataDir = mkdtempSync(join(tmpdir(), "countersign-bench-"));
  const store = await openStore({ dataDir }, console);
  try {
    let writingMs;
    for (const [name, step] of Object.entries({ write, seal: sealAll, verify })) {
      const start = performance.now();
      await step(store);
      const ms = performance.now() - start;
      writingMs ??= ms;
      console.log(
        `${name}: ${Math.round((ENTRIES / ms) * 1000)} entries a second, ${(ms / writingMs).toFixed(2)} of the time to write`,
      );
    }
  } finally {
    await store.close();
    rmSync(dataDir, { recursive: true });
  }
}

main();
