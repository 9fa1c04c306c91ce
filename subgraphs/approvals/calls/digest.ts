import { createHash } from "node:crypto";
import { stringify } from "safe-stable-stringify";
import type { ToolCall } from "../../../policy";

export function digestOf(salt: string, { tool, input }: ToolCall): string {
  return createHash("sha256")
    .update(salt)
    .update(stringify([tool, input]))
    .digest("hex");
}
