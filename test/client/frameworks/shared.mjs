// Each agent here is run again and again. It starts, or resumes from its saved state, and prints how far it got.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { openSession } from "countersign/client";
import { z } from "zod";

export const PROMPT = "Refund orders 1 and 2.";
export const session = await openSession({ externalId: "conversation" });
/** Answers the framework's pause without the gate's word. */
export const forges = process.argv.includes("--forge");
export const saved = existsSync("state") ? deserialize(readFileSync("state")) : undefined;
export const parameters = z.object({ order: z.number() });

export function refund({ order }) {
  appendFileSync("refunds", `${order}\n`);
  return `Refunded ${order}`;
}

export function pause(state) {
  if (!saved) writeFileSync("state", serialize(state));
  finish("paused");
}

export function finish(text) {
  console.log(text);
  process.exit();
}
