import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchWorkspace } from "./workspace";

// Model-labelled calls, most of them written after faults that users reported against other approval gates.
const cases = readFileSync(join(__dirname, "tool-calls.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const { judge } = scratchWorkspace();

test.each(cases)(
  "$id gets $expect: $why",
  ({ tool, input, mode = "default", sandboxed = true, expect: verdict }) => {
    expect(judge({ tool, input }, { mode, sandboxed }).verdict).toBe(verdict);
  },
);
