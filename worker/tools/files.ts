import { z } from "zod";
import { outputOf } from "../sandbox/process";
import { locate, MAX_FILE_BYTES, readText, writeText } from "./file-access";
import { defineTool, failure, success } from "./tool";

const DEFAULT_LINES = 2_000;

export const filePath = z.string().min(1).describe("Absolute, or relative to the workspace");

export const read = defineTool({
  name: "Read",
  description: "Reads a text file, with its lines numbered.",
  input: z.object({
    file_path: filePath,
    offset: z.int().min(0).default(1).describe("The first line to read"),
    limit: z.int().min(1).default(DEFAULT_LINES).describe("How many lines to read"),
  }),
  usesWorkspace: true,
  async run({ file_path, offset, limit }, context) {
    const { workspace, signal } = context;
    const first = Math.max(offset, 1);
    const path = locate(file_path, context);
    const finished = await workspace.run(["tail", "-n", `+${first}`, path], {
      signal,
      maxBytes: MAX_FILE_BYTES,
    });
    const text = outputOf(finished).text();
    if (text.includes("\0")) return failure(`${file_path} is not a text file.`);
    if (text === "")
      return success(first === 1 ? "(the file is empty)" : `(the file ends before line ${first})`);
    const lines = text.replace(/\r?\n$/, "").split(/\r?\n/, limit + 1);
    const numbered = lines.slice(0, limit).map((line, index) => `${first + index}\t${line}`);
    if (lines.length > limit) numbered.push(`[cut: read on with offset ${first + limit}]`);
    return success(numbered.join("\n"));
  },
});

export const write = defineTool({
  name: "Write",
  description: "Writes a file whole, making it and its folders if need be.",
  input: z.object({ file_path: filePath, content: z.string() }),
  usesWorkspace: true,
  async run({ file_path, content }, context) {
    await writeText(file_path, content, context);
    return success(`Wrote ${file_path}.`);
  },
});

export const edit = defineTool({
  name: "Edit",
  description: "Replaces exact text in a file. The text must occur once, unless replace_all is set.",
  input: z.object({
    file_path: filePath,
    old_string: z.string().min(1),
    new_string: z.string(),
    replace_all: z.boolean().default(false),
  }),
  usesWorkspace: true,
  async run({ file_path, old_string, new_string, replace_all }, context) {
    const text = await readText(file_path, context);
    // Read does not show line ends, so a model cannot know that a file has CRLF.
    const usesCrlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
    const asInFile = (part: string) => (usesCrlf ? part.replace(/\r?\n/g, "\r\n") : part);
    const kept = text.split(asInFile(old_string));
    const count = kept.length - 1;
    if (count === 0) return failure(`old_string is not in ${file_path}.`);
    if (count > 1 && !replace_all) {
      return failure(
        `old_string occurs ${count} times in ${file_path}. Give more of its context, or set replace_all.`,
      );
    }
    await writeText(file_path, kept.join(asInFile(new_string)), context);
    return success(`Made ${count} ${count === 1 ? "replacement" : "replacements"} in ${file_path}.`);
  },
});
